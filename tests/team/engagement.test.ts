import { applyMapping, disconnectMapping, getMapping, revokeMapping } from '@waggle/bridge'
import { createSigner } from '@waggle/buzz'
import { createProject, createProjectInput } from '@waggle/design'
import { engagementInput, getEngagement, getTeam, planEngagement } from '@waggle/team'
import { startTestRelay } from '@waggle/test-relay'
import { checkAgents } from '@waggle/workflow'
import { expect, onTestFinished, test } from 'vitest'
import { createDeployment } from '../acp/deployment.ts'
import { mintInvite } from '../support/invites.ts'
import { asPerson } from '../support/store.ts'
import { createCommunity } from './community.ts'

const statesOf = ({ steps }) => Object.fromEntries(steps.map(({ id, state }) => [id, state]))

async function inventory({ prisma, relay }) {
  const events = (kind) => relay.events({ kinds: [kind] }).length
  return {
    projects: await prisma.project.count(),
    signers: await prisma.credential.count(),
    workflows: await prisma.workflowVersion.count(),
    mappings: await prisma.mappingVersion.count(),
    channels: events(9007),
    seatings: events(9000),
  }
}
const NOTHING = { projects: 0, signers: 0, workflows: 0, mappings: 0, channels: 0, seatings: 0 }
const ONE_TEAM = { projects: 1, signers: 10, workflows: 10, mappings: 1, channels: 1, seatings: 13 }

test('from nothing to a private channel that the lead owns, where an agent answers', async () => {
  const community = await createCommunity()
  const { host, input, relay, lead, ben, advance } = community
  expect(await planEngagement(host, input)).toMatchObject({ waitingFor: 'confirmation', channelId: null })
  expect(await inventory(community)).toEqual(NOTHING)
  expect(statesOf(await advance())).toMatchObject({ audit: 'done', admission: 'blocked', channel: 'planned' })
  expect((await getEngagement(host, input)).waitingFor).toBe('worker')

  await community.start(['intake', 'runner', 'publisher'])
  const [{ projectId, channelId, agents, kickoff, mapping, waitingFor }] = await Promise.all([
    advance(),
    advance(),
  ])
  expect(waitingFor).toBe('kickoff')
  expect(relay.channels()).toMatchObject([{ id: channelId, name: 'sd/makerspace', isPrivate: true }])
  expect(relay.channels()[0].members).toEqual({
    [lead.pubkey]: 'owner',
    ...Object.fromEntries(input.advisers.map(({ pubkey }) => [pubkey, 'member'])),
    ...Object.fromEntries(agents.map(({ pubkey }) => [pubkey, 'bot'])),
  })
  const { document } = await getMapping(host, { name: mapping })
  expect(document.channels).toMatchObject([{ id: channelId, project: projectId }])
  expect(document.channels[0].members.map(({ subject, actions }) => [subject, ...actions])).toEqual([
    ['ada', 'workflow.invoke', 'phase.advance'],
    ['ben', 'workflow.invoke'],
    ['cleo', 'workflow.invoke'],
  ])
  for (const part of [projectId, 'Data boundary', '`ada` leads', 'Stop condition'])
    expect(kickoff).toContain(part)

  relay.post(ben, { channelId, text: kickoff })
  relay.post(lead, { channelId, text: `Welcome to ${projectId}` })
  relay.removeMember(channelId, ben.pubkey)
  expect((await advance()).waitingFor).toBe('kickoff')
  const posted = relay.post(lead, { channelId, text: `${kickoff}\n` })
  expect(await advance()).toMatchObject({ isComplete: true, waitingFor: null, kickoffId: posted.id })
  expect(relay.channels()[0].members).not.toHaveProperty(ben.pubkey)
  expect(await inventory(community)).toEqual(ONE_TEAM)
  expect(await community.prisma.auditEntry.count({ where: { action: 'engagement.confirm' } })).toBe(1)

  const team = async () => (await getTeam(host, { projectId })).channels[0]
  await expect.poll(async () => (await team()).audit).toMatchObject({ ok: true, notChecked: [] })
  expect((await team()).members.filter(({ lacksModel }) => lacksModel === 'default')).toHaveLength(10)
  const mention = relay.post(lead, { channelId, text: 'Begin.', mentions: [agents[0].pubkey] })
  await expect
    .poll(() => relay.events({ kinds: [9], '#e': [mention.id] }))
    .toMatchObject([{ pubkey: agents[0].pubkey }])

  relay.removeMember(channelId, agents[3].pubkey)
  await expect
    .poll(async () => (await team()).audit.repairPlan)
    .toMatchObject([{ code: 'not_a_member', subjects: [agents[3].slug] }])
})

test('cut short after each step, before it could be recorded, it resumes with no duplicate', {
  timeout: 120_000,
}, async () => {
  const community = await createCommunity()
  const { prisma, advance, relay, lead } = community
  await community.start()
  await prisma.$executeRawUnsafe(`
    CREATE FUNCTION cut() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'cut short'; END $$`)
  const cutAfter = (step) =>
    prisma.$executeRawUnsafe(`
      CREATE OR REPLACE TRIGGER cut BEFORE UPDATE ON "Engagement" FOR EACH ROW
      WHEN (NEW.progress->'done'->'${step}' IS NOT NULL) EXECUTE FUNCTION cut()`)
  for (const { id } of (await planEngagement(community.host, community.input)).steps) {
    await cutAfter(id)
    if (id === 'kickoff') {
      const { channelId, kickoff: text } = await advance()
      relay.post(lead, { channelId, text })
    }
    await expect(advance()).rejects.toThrow('cut short')
  }
  await cutAfter('nothing')
  expect((await advance()).isComplete).toBe(true)
  expect(await inventory(community)).toEqual(ONE_TEAM)
})

test('a closed relay is waited for, and takes signers by command, invite or attestation', async () => {
  const community = await createCommunity({ requireMembership: true })
  const { relay, lead, advance, prisma } = community
  await community.start()
  const { agents, commands, waitingFor } = await advance()
  expect(waitingFor).toBe('admission')
  expect(commands).toEqual(agents.map(({ pubkey }) => `buzz-admin add-member --pubkey ${pubkey}`))
  expect(relay.channels()).toEqual([])

  relay.admit(agents[9].pubkey)
  const invite = await mintInvite(relay, lead, 4)
  const invited = await advance({}, { invite })
  expect(invited.commands).toHaveLength(5)
  expect(invited.steps[3].detail).toContain('refused the invite')
  expect(JSON.stringify([await prisma.engagement.findMany(), invited])).not.toContain(invite)

  const attestedBy = (owner) => ({ attestations: agents.map(({ pubkey }) => owner.attest(pubkey)) })
  expect((await advance({}, attestedBy(createSigner()))).commands).toHaveLength(5)
  expect((await advance({}, attestedBy(lead))).waitingFor).toBe('kickoff')

  const other = await startTestRelay()
  onTestFinished(() => other.close())
  const elsewhere = await advance({ name: 'elsewhere', relay: other.url }, attestedBy(createSigner()))
  expect(elsewhere.steps[3].detail).toContain('their attestation is not replaced')
})

test('later engagements reuse the signers, leave the first as it was, and replace those that are revoked', async () => {
  const { file } = createDeployment({ agents: { goose: { command: 'goose' } } })
  const community = await createCommunity({ env: { WAGGLE_CONFIG: file } })
  const { host, advance, relay } = community
  await community.start()
  const first = await advance()
  const { id: projectId } = await createProject(host, createProjectInput.parse({ name: 'Library' }))
  const second = await advance({ name: 'library', projectId, acp: 'goose', advisers: [] })
  expect(second).toMatchObject({ projectId, agents: first.agents, waitingFor: 'kickoff' })
  expect(second.kickoff).not.toContain('fictional')
  expect(relay.channels().map(({ name }) => name)).toEqual(['sd/makerspace', 'sd/library'])
  expect(await inventory(community)).toMatchObject({ projects: 2, signers: 10, workflows: 20 })

  const { document: source } = await getMapping(host, { name: second.mapping })
  expect(source.agents[0].workflow).toBe('sd-orchestrator.goose')
  source.agents[1].displayName = source.agents[2].displayName
  await applyMapping(host, { source, basedOn: 1 }, checkAgents)
  const [{ audit, members }] = (await getTeam(host, { projectId })).channels
  expect(audit.repairPlan).toMatchObject([{ code: 'ambiguous_target' }])
  expect(members.filter(({ lacksModel }) => lacksModel)).toEqual([])

  const erasedKeys = () => host.db.prisma.credential.count({ where: { revokedAt: { not: null } } })
  await disconnectMapping(host, { name: second.mapping, reason: 'resting' })
  await revokeMapping(host, { name: first.mapping, reason: 'over' })
  expect(await erasedKeys()).toBe(0)
  await revokeMapping(host, { name: second.mapping, reason: 'over' })
  expect(await erasedKeys()).toBe(10)
  const third = await advance({ name: 'clinic' })
  expect(third.waitingFor).toBe('kickoff')
  expect(new Set([...first.agents, ...third.agents].map(({ pubkey }) => pubkey)).size).toBe(20)
})

test('a wrong relay can be corrected until the channel exists, and nothing can afterwards', async () => {
  const community = await createCommunity()
  const { advance, relay, ben } = community
  await community.start()
  const lost = await advance({ relay: relay.url.replace('ws:', 'wss:') })
  expect(lost.waitingFor).toBe('relay')
  await expect(advance({ fictional: false })).rejects.toThrow('fictional: can no longer be changed')
  relay.submit(ben, { kind: 10100, content: '{"channel_add_policy":"nobody"}' })
  expect(statesOf(await advance())).toMatchObject({ channel: 'done', members: 'blocked' })
  await expect(advance({ advisers: [] })).rejects.toThrow('advisers: can no longer be changed')
  relay.submit(ben, { kind: 10100, content: '{"channel_add_policy":"anyone"}', created_at: relay.now() + 1 })
  expect(await advance()).toMatchObject({ projectId: lost.projectId, waitingFor: 'kickoff' })
  expect(await inventory(community)).toEqual(ONE_TEAM)
})

test('only a tenant-wide administrator may set up, and a plan that cannot work makes nothing', async () => {
  const community = await createCommunity()
  const { host, input, advance, prisma } = community
  const callers = [
    ...['lead', 'operator', 'viewer'].map((role) => asPerson(host, role)),
    { ...asPerson(host, 'admin'), appId: (await prisma.app.findFirst()).id },
    { ...host, actor: { kind: 'agent', name: 'sd-orchestrator', projectId: null } },
  ]
  for (const caller of callers) {
    await expect(planEngagement(caller, input)).rejects.toMatchObject({ code: 'forbidden' })
    await expect(advance({}, {}, caller)).rejects.toMatchObject({ code: 'forbidden' })
  }
  await expect(advance({ model: 'absent' })).rejects.toThrow("model: is not one of this tenant's models")
  await expect(advance({ projectId: 'absent' })).rejects.toMatchObject({ code: 'not_found' })
  const withoutAllowedHosts = { ...host, settings: { ...host.settings, WAGGLE_ALLOW_HOSTS: [] } }
  await expect(advance({}, {}, withoutAllowedHosts)).rejects.toThrow('relay: is a private address')
  expect(engagementInput.safeParse({ ...input, advisers: [input.lead] }).error.issues).toHaveLength(2)
  expect(await prisma.engagement.count()).toBe(0)
  expect(await inventory(community)).toEqual(NOTHING)
})
