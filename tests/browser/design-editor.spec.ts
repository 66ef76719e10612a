import { exampleOf, KINDS, kindOf } from '@waggle/design/practice'
import { SAMPLE_FACTS } from '../support/design-samples.ts'
import { chooseAction, visit } from './support/actions.ts'
import { addEvidence, button, createProject, group, link, openTab } from './support/design.ts'
import { expect, test } from './support/fixtures.ts'

test("every kind's form shows its example, and saves it unchanged", async ({ page, signIn, tenant }) => {
  test.slow()
  const { sd, path } = await createProject(tenant)
  await addEvidence(sd, SAMPLE_FACTS.values())
  for (const kind of KINDS)
    await sd.artifact_write({ artifactId: kind.id, kind: kind.id, nodes: exampleOf(kind).nodes })
  await signIn('lead', path)
  await expect(page.getByText('Latest artifacts')).toBeVisible()
  for (const kind of KINDS) {
    const { nodes } = exampleOf(kind)
    await visit(page, `${path}/artifacts/${kind.id}/edit`)
    await expect(page.getByText('Every rule is met.')).toBeVisible()
    await page.locator('form [aria-expanded=false]:not([aria-haspopup])').evaluateAll(async (folded) => {
      for (const each of folded) await each.click()
    })
    const shown = await page.locator('form').evaluate((form) => Object.fromEntries(new FormData(form)))
    for (const [index, { label, fields }] of nodes.entries()) {
      const expected = { [`nodes[${index}].label`]: label }
      for (const { name, type } of kind.nodeTypes.find(({ id }) => id === fields.type).fields)
        if (type !== 'references')
          expected[`nodes[${index}].fields.${name}`] = [fields[name] ?? ''].flat().join('\n')
      expect(shown, kind.id).toMatchObject(expected)
    }
    await page.locator('[type=submit]').dispatchEvent('click')
    await expect(page.locator('[data-node-id]')).not.toHaveCount(0)
  }
  expect((await sd.artifact_list()).map(({ revision }) => revision)).toEqual(KINDS.map(() => 1))
})

test("unsaved work outlasts leaving, a reload and someone else's revision", async ({
  page,
  signIn,
  tenant,
  inspect,
}) => {
  const { sd, path } = await createProject(tenant)
  const { nodes, evidence } = exampleOf(kindOf('journey-map'))
  await addEvidence(sd, evidence)
  const write = (written) => sd.artifact_write({ artifactId: 'journey', kind: 'journey-map', nodes: written })
  await write(nodes)
  await signIn('lead', `${path}/artifacts/journey/edit?node=visit`)
  const step = group(page, 'Step 1')
  await expect(step.getByLabel('Label')).toBeFocused()
  await step.getByLabel('Label').fill('Watches the laser at work')
  await step.getByLabel('Emotion').selectOption('1')
  await button(page, 'Add stage').click()
  await page.keyboard.type('Coming back')
  await step.getByLabel('Stage').selectOption('Coming back')
  await chooseAction(page, 'Step 2', 'Remove')
  await button(page, 'Undo').click()
  await chooseAction(page, 'Step 5', 'Move down')
  await chooseAction(page, 'Step 5', 'Remove')

  await openTab(page, 'Evidence')
  await page.goBack()
  await page.reload()
  await expect(step.getByLabel('Label')).toHaveValue('Watches the laser at work')

  const theirs = structuredClone(nodes)
  Object.assign(theirs.find(({ id }) => id === 'visit').fields, { touchpoint: 'Open evening', emotion: 0 })
  await write([...theirs, { id: 'stage-1', label: 'Leaving', fields: { type: 'stage' } }])
  await button(page, 'Save').click()
  await expect(page.getByRole('alert').filter({ hasText: 'is at revision 2' })).toBeVisible()
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText('evening')

  await button(page, 'Take in their changes').click()
  await button(page, 'Save').click()
  await expect(link(page, 'Edit')).toBeVisible()

  const saved = await sd.artifact_get({ artifactId: 'journey' })
  const labelled = (words) => saved.nodes.find(({ label }) => label === words)
  expect(labelled('Watches the laser at work').fields).toMatchObject({
    touchpoint: 'Open evening',
    emotion: 1,
    stage: labelled('Coming back').id,
  })
  expect(labelled('Leaving').id).toBe('stage-1')
  expect(nodes.filter(({ id }) => !saved.nodes.some((node) => node.id === id))).toMatchObject([{ id: 'cut' }])
  await button(page, /^Revisions/).click()
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText('Removed Makes a first cut')
  await inspect('revisions')
})
