import { writeFileSync } from 'node:fs'
import { applyWorkflow, diagnose } from '@waggle/workflow'
import { expect, test } from 'vitest'
import { createBridge } from '../support/bridge.ts'
import { createDeployment } from './deployment.ts'

test("a workflow's ACP agent is checked as it is applied and by the doctor, unless a runner is elsewhere", async () => {
  const agents = { ours: { command: 'agent' }, theirs: { command: 'agent', tenants: ['other'] } }
  const { file } = createDeployment({ agents })
  const bridge = await createBridge({ env: { WAGGLE_CONFIG: file } })
  const apply = (acp) => {
    const steps = [
      { id: 'work', type: 'agent', acp },
      { id: 'reply', type: 'reply', text: 'Done.' },
    ]
    return applyWorkflow(bridge.host, { source: JSON.stringify({ name: 'coder', steps }) }, [])
  }
  const checked = async () => (await diagnose(bridge.host)).checks.filter(({ name }) => name.includes('ACP'))

  for (const name of ['unknown', 'theirs']) await expect(apply(name)).rejects.toThrow(`ACP agent ${name}`)
  await apply('ours')
  await bridge.editMapping((mapping) => Object.assign(mapping.agents[0], { workflow: 'coder' }))
  expect(await checked()).toMatchObject([{ subject: 'ours', status: 'passed' }])
  writeFileSync(file, 'agents: [')
  expect(await checked()).toMatchObject([{ status: 'failed', cause: { code: 'agent_missing' } }])

  const times = { reportedAt: new Date(), aliveUntil: new Date() }
  await bridge.prisma.process.create({
    data: { id: crypto.randomUUID(), host: 'another-host', pid: 1, roles: ['runner'], ...times },
  })
  expect(await checked()).toMatchObject([{ status: 'not_run' }])
  expect(await apply('unknown')).toMatchObject({ version: 2 })
})
