import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { keysFolder } from '@waggle/core/settings'
import { expect, test } from 'vitest'
import { waggle } from '../support/processes.ts'
import { createStore } from '../support/store.ts'
import { approval, checkOf, insight, SAID } from './support.ts'

const EMAIL = 'ada@example.test'
const PASSWORD = 'a long way from guessable'

test('one person with only the data folder gets from a file to a signed-off phase, told each next step', {
  timeout: 180_000,
}, async () => {
  const { env, settings, prisma } = await createStore()
  const inFolder = (name) => join(settings.WAGGLE_DATA, name)
  const { id: projectId } = (
    await waggle(env, ['project-create', '--name', 'Makerspace', '--fictional', '--json'])
  ).json()
  const run = (command, flags = {}) =>
    waggle(env, [
      command,
      '--projectId',
      projectId,
      ...Object.entries(flags).flatMap(([flag, value]) => [
        `--${flag}`,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]),
      '--json',
    ])
  const refused = (words) => ({ status: 1, stderr: expect.stringContaining(words) })

  writeFileSync(inFolder('survey.csv'), `Who;Said\nNoor;${SAID}\n`)
  expect(
    (await run('evidence-import', { path: inFolder('survey.csv'), source: 'survey', column: 'Said' })).json(),
  ).toMatchObject({ added: 1 })
  const [{ id }] = (await run('evidence-query', { query: 'induction', cited: false, limit: 1 })).json().items
  writeFileSync(inFolder('nodes.json'), JSON.stringify([insight([id], { quote: 'nobody told me why' })]))
  const written = await run('artifact-write', {
    artifactId: 'insights',
    kind: 'insight-set',
    nodes: `@${inFolder('nodes.json')}`,
  })
  expect(written.json()).toMatchObject({ author: 'unresolved', status: 'draft' })

  const pass = { artifactId: 'insights', revision: 1, verdict: 'pass', rows: [checkOf(id)] }
  const advance = approval(EMAIL)
  expect(
    await Promise.all([
      waggle(env, ['factcheck', '--projectId', projectId]),
      run('review', pass),
      run('sign-off', { toPhase: 'define', rationale: 'We know enough' }),
      waggle(env, ['login', EMAIL], PASSWORD),
      run('review', { ...pass, rows: '[not json' }),
    ]),
  ).toMatchObject([
    { status: 1, stdout: expect.stringContaining('message: Revision 1 has not passed') },
    refused('waggle login'),
    refused('waggle login'),
    refused('--create'),
    { status: 2 },
  ])

  expect(await waggle(env, ['login', EMAIL, '--create'], `${PASSWORD}\n`)).toMatchObject({ status: 0 })
  const loginFiles = () => readdirSync(keysFolder(settings)).filter((name) => name.startsWith('login'))
  expect(statSync(join(keysFolder(settings), loginFiles()[0])).mode & 0o777).toBe(0o600)
  expect((await run('review', pass)).json()).toMatchObject({ reviewer: EMAIL, status: 'final' })
  expect(
    await Promise.all([
      run('phase-advance', { ...advance, agent: 'sd-orchestrator' }),
      waggle(env, ['login', 'eve@example.test', '--create'], PASSWORD),
      waggle(env, ['login', EMAIL], 'a wrong guess'),
    ]),
  ).toMatchObject([refused('Only a person'), refused('administrator already'), refused('Wrong')])
  expect((await run('phase-advance', advance)).json()).toMatchObject({
    phase: 'define',
    receipt: { approvedBy: EMAIL },
  })

  await prisma.session.updateMany({ data: { expiresAt: new Date(0) } })
  expect(await run('project-open')).toMatchObject(refused('Your login has ended'))
  await waggle(env, ['logout'])
  expect([loginFiles(), await prisma.session.count()]).toEqual([[], 0])
})
