import { existsSync, readFileSync } from 'node:fs'
import { exampleOf, kindOf } from '@waggle/design/practice'
import { chooseAction, rowOf, submitDialog } from './support/actions.ts'
import {
  addEvidence,
  button,
  cite,
  createProject,
  download,
  dropFile,
  group,
  link,
  openTab,
  toolsIn,
} from './support/design.ts'
import { expect, test } from './support/fixtures.ts'

const SHARED = new URL('../../../shared/data/evidence/', import.meta.url)
const LATE = 'I still have not received my new card, I ordered over a week ago.'
const WRONG_SIZE = 'I got the wrong size.'
const OWN_SAMPLES = {
  'banking77-support-queries.csv': `text,category\nHow do I locate my card?,card_arrival\n"${LATE}",card_arrival\n`,
  'abcd-support-chats.txt': `agent: How can I help you?\ncustomer: ${WRONG_SIZE}\nagent: I can swap it.\ncustomer: Please do.\n`,
  'weather-check-survey.csv':
    'RespondentID,Comment\n1,I look out of the window first\n2,I look out of the window first\n',
  'qualtrics-export.csv': 'RecipientEmail,Comment\nsomeone@example.test,Hello World!\n',
}
const SAMPLES = Object.entries(OWN_SAMPLES).map(([name, text]) => ({
  name,
  mimeType: 'text/plain',
  buffer: existsSync(SHARED) ? readFileSync(new URL(name, SHARED)) : Buffer.from(text),
}))
const CLAIM = 'People ask again when <script>alert(1)</script> nothing tells them where the card is'

const cardOf = (page, name) =>
  page.locator('section', { has: page.getByRole('heading', { name, exact: true }) })
const results = (page) => page.getByRole('list', { name: 'Evidence', exact: true }).locator('> li')

test('from uploaded research, through veto, repair and pass, to a signed-off phase and a report', async ({
  page,
  signIn,
  tenant,
  inspect,
}) => {
  test.slow()
  const lead = await signIn('lead')
  await button(page, 'New project').click()
  await submitDialog(page, { Name: 'Card replacement', Client: 'A bank', Service: 'Getting a new card' })
  await expect(page.getByRole('heading', { name: 'Card replacement', level: 1 })).toBeVisible()
  const path = new URL(page.url()).pathname

  await link(page, /Import your research/).click()
  await page.getByLabel('Drop files here').setInputFiles(SAMPLES)
  const qualtrics = cardOf(page, 'qualtrics-export.csv')
  await expect(qualtrics.getByLabel('Use of RecipientEmail')).toHaveValue('')
  for (const { name } of SAMPLES) await expect(button(cardOf(page, name), 'Import')).toBeEnabled()
  await inspect('import')
  await button(page, 'Import all that are ready').click()
  await expect(link(page, 'See the evidence')).toHaveCount(SAMPLES.length)

  await openTab(page, 'Artifacts')
  await link(page, 'New artifact').click()
  await page.getByLabel('Search all methods').fill('insight synthesis')
  await link(page, /^Insight synthesis/).click()
  const insight = group(page, 'Insight 1')
  await page.getByLabel('Title').fill('Why people write in')
  await insight.getByLabel('Label').fill(CLAIM)
  await insight.getByLabel('Implication').fill('Say where the card is before they ask')
  await insight.getByLabel('Confidence').selectOption('high')
  await expect(page.getByText('1 rule not met.')).toBeVisible()
  await cite(page, insight, LATE)
  await expect(page.getByText('Every rule is met.')).toBeVisible()
  await insight.getByLabel('Quote (optional)').fill('Nobody ever said these words')
  await button(page, 'Save').click()
  await expect(insight.getByLabel('Quote (optional)')).toHaveAccessibleDescription(/not in the evidence/)
  await inspect('editor-refused')
  await button(insight, 'Quote the cited evidence').click()
  await button(page.getByRole('dialog'), LATE).click()
  await button(page, 'Save').click()
  await link(page, 'Pass or veto').click()
  await expect(page.getByText('You wrote this revision, so someone else must pass it.')).toBeVisible()

  await openTab(page, 'Gate')
  await expect(page.getByText('Revision 1 has not passed.')).toBeVisible()
  await expect(button(page, 'Sign off Discover')).toBeDisabled()

  await signIn('admin', `${path}/review`)
  await link(page, 'Pass or veto').click()
  await button(page, /^Insight: People ask again/).click()
  await button(page.getByRole('dialog'), 'Add a defect').click()
  await expect(page.getByLabel('What is wrong')).toBeFocused()
  await page.keyboard.type('One source cannot carry high confidence')
  await page.getByLabel('Fix', { exact: true }).fill('Cite the chats too, and lower it')
  await button(page, 'Veto revision 1').click()
  await expect(link(page, 'Repair')).toBeVisible()

  await signIn('lead', new URL(page.url()).pathname)
  await expect(page.getByText('Cite the chats too, and lower it')).toBeVisible()

  await link(page, 'Repair').click()
  await cite(page, insight, WRONG_SIZE)
  await insight.getByLabel('Confidence').selectOption('medium')
  await button(page, 'Save').click()
  await expect(page.getByText('Someone other than its author must review revision 2.')).toBeVisible()

  await signIn('admin', `${path}/review`)
  await link(page, 'Pass or veto').click()
  await expect(page.getByRole('list', { name: 'Differences' }).getByRole('insertion')).toHaveText([
    'Medium',
    WRONG_SIZE,
  ])
  await button(page, /^Insight: .*Several sources/).click()
  await button(page.getByRole('dialog'), 'Add a check').click()
  await page.getByLabel('What holds').fill('Both sources say so')
  await inspect('review')
  await button(page, 'Pass revision 2').click()
  await expect(page.getByText('Final', { exact: true })).toBeVisible()

  await signIn('lead', `${path}/review`)
  await expect(rowOf(page, 'Vetoed')).toContainText('Repaired in revision 2, passed in 2')
  await openTab(page, 'Gate')
  await button(page, 'Refuse').click()
  await submitDialog(page, { Why: 'I want to sleep on it' })
  await button(page, 'Sign off Discover').click()
  await submitDialog(page, { Why: 'Two sources agree' })
  await expect(page.getByText('Define phase')).toBeVisible()
  await expect(page.getByRole('list', { name: 'Receipts' }).locator('> li')).toContainText([
    /Signed off.*Two sources agree/s,
    /Refused/,
  ])
  await inspect('gate-signed')
  const { receipts } = await toolsIn(tenant, path.split('/').at(-1)).sd.phase_status()
  expect(receipts.at(-1)).toMatchObject({
    approvedBy: lead,
    decision: 'approved',
    artifacts: [{ revision: 2 }],
  })

  for (const format of ['report', 'deck']) {
    const { name, text } = await download(page, 'Report', `Download the ${format}`)
    expect(name).toMatch(new RegExp(`-${format}\\.html$`))
    for (const words of ['Why people write in', LATE, 'Two sources agree']) expect(text).toContain(words)
    expect(text).not.toContain('<script>alert')
  }
  await button(page, 'Reopen a phase').click()
  await submitDialog(page, { Why: 'New interviews came in' })
  await expect(page.getByText('Discover phase')).toBeVisible()
})

test('evidence is imported by column, found, tagged, traced and withdrawn', async ({
  page,
  signIn,
  tenant,
  inspect,
}) => {
  const { sd, path } = await createProject(tenant)
  const { nodes, evidence } = exampleOf(kindOf('journey-map'))
  await addEvidence(sd, evidence)
  await sd.artifact_write({ artifactId: 'journey', kind: 'journey-map', title: 'The first month', nodes })
  await signIn('lead', `${path}/evidence/import`)

  await expect(page.getByText('Drop files here')).toBeVisible()
  await dropFile(page, 'notes.pdf', '%PDF')
  await expect(cardOf(page, 'notes.pdf').getByRole('alert')).toContainText('Save the file as one of those.')
  await button(page, 'Leave out notes.pdf').click()
  const rows = Array.from(
    { length: 40 },
    (_, n) => `S${n};s${n}@example.test;The queue was far too long;I would change opening hour number ${n}`,
  )
  await dropFile(page, 'survey.csv', ['Respondent;Email;Comment;Idea', ...rows].join('\n'))
  await expect(page.getByLabel('Use of Email')).toHaveValue('')
  await page.getByLabel('Use of Comment').selectOption('Evidence')
  await page.getByLabel('Use of Idea').selectOption('Evidence')
  await expect(page.getByText('80 passages, making 41 pieces of evidence')).toBeVisible()
  await button(page, 'Import').click()
  await link(page, 'See the evidence').click()
  await expect(results(page)).toHaveCount(25)
  await button(page, 'Next').click()
  await expect(results(page)).toHaveCount(16)
  await page.getByRole('searchbox').fill('queues')
  await expect(results(page)).toHaveText([/far too long.*40 origins/])
  await page.getByLabel('Select this page').check()
  await button(page, 'Tag').click()
  await submitDialog(page, { 'Add tags': 'waiting, front desk' })
  await expect(results(page)).toContainText('front desk')
  expect((await sd.evidence_query({ query: 's1@example.test' })).total).toBe(0)

  await page.goto(`${path}/evidence?cited=false&tag=waiting`)
  await expect(results(page)).toHaveCount(1)
  await page.goto(`${path}/evidence?cited=true`)
  await expect(results(page)).toHaveCount(evidence.length)
  await inspect('register')
  await link(results(page).filter({ hasText: 'lampshade' }), 'The first month').click()
  const panel = page.getByRole('dialog', { name: 'Sees a lampshade being cut' })
  await expect(panel).toContainText('Single source1 source · 1 participant · 1 origin')
  await inspect('node')
  await page.keyboard.press('Escape')
  await expect(button(page, /^Step: Sees a lampshade/)).toBeFocused()
  await page.keyboard.press('Enter')
  await link(panel, /lampshade at the open day/).click()
  await expect(link(page, 'Sees a lampshade being cut')).toBeVisible()

  await button(page, 'Withdraw P1').click()
  await submitDialog(page)
  await expect(page.getByRole('dialog')).toContainText('Artifacts flaggedThe first month')
  expect((await sd.evidence_query({ query: 'lampshade' })).total).toBe(1)
  await button(page, 'Erase for good').click()
  await expect(page).toHaveURL(`${path}/evidence`)
  await page.goto(`${path}/artifacts/journey?node=visit`)
  await expect(panel).toContainText('This evidence was withdrawn')
  await expect(page.getByText('Flagged', { exact: true })).toBeVisible()
  await expect(page.getByText('I joined that night')).toHaveCount(0)
  await page.keyboard.press('Escape')
  expect((await download(page, 'Download', 'Diagram (SVG)')).text).toMatch(/<svg.*Fictional/is)
  expect((await download(page, 'Download', 'Table (CSV)')).text).toContain('Sees a lampshade being cut')
  await chooseAction(page, 'this artifact', 'Retire')
  await submitDialog(page)
  await expect(page.getByText('It is retired.')).toBeVisible()
})

test('a lead plans and hands off, a viewer only reads, and an operator sees nothing', async ({
  page,
  signIn,
  tenant,
  inspect,
}) => {
  const { sd, path } = await createProject(tenant)
  const { nodes, evidence } = exampleOf(kindOf('insight-set'))
  await addEvidence(sd, evidence)
  await sd.artifact_write({ artifactId: 'insights', kind: 'insight-set', nodes })
  await signIn('lead', `${path}/plans`)
  await button(page, 'New plan').click()
  await page.getByLabel('Step 1').selectOption('journey-mapping')
  await button(page, 'Add a step').click()
  await page.getByLabel('Step 2', { exact: true }).selectOption('five-whys')
  await submitDialog(page, { Goal: 'Understand the wait' })
  await button(page, 'Hand to sd-mapper').click()
  await expect(cardOf(page, 'Handoffs')).toContainText('Follow the method journey-mapping')
  await button(page, 'Link a board').click()
  await submitDialog(page, { Title: 'Workshop wall', Address: 'https://boards.example.test/1' })
  await expect(link(page, 'Workshop wall')).toHaveAttribute('href', 'https://boards.example.test/1')
  await inspect('plans')
  await button(page, 'Mark done').click()
  await expect(page.getByText('1 closed handoff')).toBeVisible()
  await link(page, 'Write it').click()
  await button(page, 'Save').click()
  await expect(page.getByRole('list', { name: 'Rules that are not met' })).toContainText(
    'Add 1 more stage node.',
  )
  expect((await sd.orchestration_status()).plans[0].steps[0].state).toBe('drafted')

  await openTab(page, 'Settings')
  await button(page, 'Remove Vik Tanaka').click()
  await submitDialog(page)
  await expect(rowOf(page, 'Vik Tanaka')).toHaveCount(0)
  await button(page, 'Add a member').click()
  await page.getByLabel('Person').selectOption(`viewer@${tenant.name}.test`)
  await submitDialog(page)
  await expect(rowOf(page, 'Vik Tanaka')).toBeVisible()

  await signIn('viewer')
  await expect(page.getByRole('list', { name: 'Projects' })).toContainText('Fictional')
  await link(page, 'Larkfield Makerspace').click()
  const changes = /^(Add|Import|New|Edit|Pass or veto|Refuse|Sign off|Remove|Link a board|Unlink|Write it)\b/
  const shown = {
    Overview: 'Latest artifacts',
    Evidence: 'Nobody cites',
    Artifacts: 'Awaiting review',
    Gate: 'Receipts',
    Plans: 'Workshop wall',
    Settings: 'Lena Moreau',
    Review: 'things to fix',
  }
  for (const [tab, words] of Object.entries(shown)) {
    await openTab(page, tab)
    await expect(page.getByText(words).first()).toBeVisible()
    await expect(button(page, changes).or(link(page, changes))).toHaveCount(0)
  }
  await inspect('review-board')
  await signIn('operator', path)
  await expect(page.getByRole('heading', { name: 'Nothing here for you' })).toBeVisible()
  await expect(link(page, 'Projects')).toHaveCount(0)
})

test('a long list starts short, and shows the rest when asked', async ({ page, tenant, signIn }) => {
  const { sd, critic, path } = await createProject(tenant)
  const { id } = await sd.evidence_add({ source: 'desk', kind: 'quote', body: LATE })
  const node = {
    id: 'late',
    label: 'Cards come late',
    fields: { implication: 'Say when', confidence: 'low' },
    evidence: [id],
  }
  const check = { type: 'check', finding: 'It holds', evidence: [id] }
  for (let index = 0; index < 22; index++) {
    const { id: artifactId } = await sd.artifact_write({
      kind: 'insight-set',
      title: `Insight ${index}`,
      nodes: [node],
    })
    await sd.review({ artifactId, revision: 1, verdict: 'pass', rows: [check] }, critic)
  }
  await signIn('admin', `${path}/evidence`)
  await link(page, 'And 18 more').click()
  await expect(page).toHaveURL(new RegExp(id))
  const citers = page.getByRole('list', { name: 'Cited by' }).getByRole('listitem')
  await expect(citers).toHaveCount(10)
  await button(page, 'Show 10 of 12 more').click()
  await expect(citers).toHaveCount(20)
  await button(page, 'Show 2 more').click()
  await expect(citers).toHaveCount(22)
  await expect(button(page, /^Show/)).toHaveCount(0)

  await openTab(page, 'Gate')
  await expect(link(page, /^Insight/)).toHaveCount(10)
})
