import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { generateSigner } from '@waggle/access'
import { createSigner } from '@waggle/buzz'
import { formatYaml } from '@waggle/core/documents'
import { sha256Hex } from '@waggle/core/ids'
import { TARGET_NAMES } from '@waggle/team/pack-targets'
import { auditExport } from '@waggle/web/audit-export'
import { chainHash } from '../../packages/access/src/audit/append.ts'
import { PERSON, signMessage } from '../pipeline/cast.ts'
import { EMAIL } from '../store/product.ts'
import type { Action } from '../store/timing.ts'
import { type Stage, times } from './stage.ts'

/** Times a command, and the same work through the API if that offers it. Gives what the command printed. */
async function timeBoth(stage: Stage, feature: string, command: string, viaApi?: Action): Promise<string> {
  if (viaApi) await stage.time(feature, 'API', viaApi)
  return stage.time(feature, 'CLI', () => stage.waggle(command.split(' ')))
}

export async function timeCanvas(stage: Stage): Promise<void> {
  const { api, projectId } = stage
  const input = { projectId, channel: 'survey', channelId: randomUUID() }
  const { markdown, contentHash } = await stage.time('canvas render', 'API', () =>
    api.canvas.render.query(input),
  )
  const render = `canvas render --projectId ${projectId} --channel survey --channel-id ${input.channelId} --out index`
  await timeBoth(stage, 'canvas render', render)
  await timeBoth(stage, 'canvas verify', `canvas verify --projectId ${projectId} --canvas-dir index`, () =>
    api.canvas.verify.mutate({ ...input, markdown, contentHash }),
  )
}

export async function timeTeam(stage: Stage): Promise<void> {
  const personas = times(stage.scaled(3000), (index) => `persona-${index}`)
  const runtimes = personas.map((name) => ({
    persona: name,
    name,
    pubkey: sha256Hex(name),
    status: 'running',
  }))
  const members = runtimes.map(({ pubkey }) => pubkey)
  const roster = { personas, definitions: personas, runtimes, members, mentions: personas }
  await timeBoth(
    stage,
    'identity-audit',
    `identity-audit --input ${stage.save('roster.json', JSON.stringify(roster))}`,
  )
  for (const target of TARGET_NAMES) {
    await timeBoth(stage, `pack emit ${target}`, `pack emit --target ${target} --out ${target}`)
    await timeBoth(stage, `pack validate ${target}`, `pack validate ${target}`)
  }
}

/** Applies a workflow and a mapping, has them answer a mention, and asks about that run. */
export async function timeRun(stage: Stage): Promise<void> {
  const { api, host, relay, scaled, save } = stage
  const reply = (id: string): object => ({ id, type: 'reply', text: 'About {{ message.text }}' })
  const branches = times(scaled(90), (index) => ({
    id: `check_${index}`,
    type: 'branch',
    cases: [{ when: `message.text == "${index}"`, steps: [reply(`reply_${index}`)] }],
  }))
  const workflow = (description: string): string =>
    formatYaml({ name: 'long', description, steps: [...branches, reply('last')] })
  const [first, second] = [workflow('First'), workflow('Second')]
  await timeBoth(stage, 'workflow apply', `workflow apply ${save('workflow.yaml', second)}`, () =>
    api.workflows.save.mutate({ source: first }),
  )

  const signer = await generateSigner(host, { name: 'wide' })
  const others = times(scaled(1000), (index) => ({ subject: `p${index}`, pubkey: createSigner().pubkey }))
  const channelIds = times(scaled(200), () => randomUUID())
  for (const id of channelIds) {
    relay.createChannel(PERSON, { id, name: id })
    relay.addMember(id, signer.pubkey, 'bot')
  }
  const mapping = (role: string): string =>
    formatYaml({
      name: 'wide',
      community: { host: relay.host, relay: relay.url },
      agents: [{ name: 'wide', workflow: 'long', ...signer }],
      actors: [{ subject: 'lead', pubkey: PERSON.pubkey }, ...others],
      channels: channelIds.map((id, index) => ({
        id,
        agents: ['wide'],
        members: ['lead', ...times(5, (place) => `p${index * 5 + place}`)].map((subject) => ({
          subject,
          role,
          actions: ['workflow.invoke'],
        })),
      })),
    })
  const source = mapping('member')
  await timeBoth(stage, 'mapping apply', `mapping apply ${save('mapping.yaml', mapping('lead'))}`, () =>
    api.mappings.save.mutate({ source, basedOn: 0 }),
  )

  const id = await answeredRun(stage, signer.pubkey, channelIds)
  await timeBoth(stage, 'status', 'status', () =>
    Promise.all([api.operations.overview.query(), api.operations.health.query()]),
  )
  await timeBoth(stage, 'why', `why ${id.event}`, () => api.operations.why.query({ event: id.event }))
  await api.receipts.setRight.mutate({ email: EMAIL, isGranted: true })
  await timeBoth(stage, 'receipt show', `receipt show ${id.run}`, () =>
    api.receipts.get.query({ id: id.run }),
  )
  const full = await timeBoth(stage, 'receipt show --full', `receipt show ${id.run} --full`, () =>
    api.receipts.full.mutate({ id: id.run }),
  )
  await timeBoth(stage, 'receipt verify', `receipt verify ${save('receipt.json', full)}`)
}

async function answeredRun(
  { host, relay }: Stage,
  agentKey: string,
  channelIds: string[],
): Promise<{ event: string; run: string }> {
  for (let tries = 0; tries < 600; tries++, await sleep(100)) {
    // What a channel holds when it is first read is never answered, so the mention may need repeating.
    if (tries % 20 === 0) relay.accept(signMessage(agentKey, channelIds))
    const part = await host.db.prisma.outboxPart.findFirst({
      where: { agent: 'wide', state: 'published' },
      include: { inbox: true },
    })
    if (part?.runId) return { event: part.inbox.eventId, run: part.runId }
  }
  throw new Error('The mention was not answered in a minute.')
}

export async function timeAuditLog(stage: Stage): Promise<void> {
  const { api, host } = stage
  const { tenantId } = host
  await host.db.prisma.$transaction(async (tx) => {
    const count = stage.scaled(50_000)
    const where = { id: tenantId }
    const { auditLength, auditHash } = await tx.tenant.update({
      where,
      data: { auditLength: { increment: count } },
    })
    let hash = auditHash
    const entries = times(count, (index) => {
      const change = {
        appId: null,
        actor: 'host',
        action: 'channel.pause',
        target: `c${index}`,
        detail: { reason: 'upkeep' },
      }
      const entry = { tenantId, seq: auditLength - count + index + 1, at: new Date(), ...change }
      hash = chainHash(hash, entry)
      return { ...entry, hash }
    })
    await tx.$executeRaw`INSERT INTO "AuditEntry" SELECT * FROM json_populate_recordset(NULL::"AuditEntry", ${JSON.stringify(entries)}::json)`
    await tx.tenant.update({ where, data: { auditHash: hash } })
  })
  await timeBoth(stage, 'audit verify', 'audit verify', () => api.audit.verify.query({}))
  await timeBoth(stage, 'audit export', 'audit export --out audit.jsonl', () =>
    Readable.from(auditExport(api, 'jsonl')).toArray(),
  )
  await timeBoth(stage, 'audit verify --file', 'audit verify --file audit.jsonl')
}

export async function timeBackup({ waggle, time, folder }: Stage): Promise<void> {
  const { PATH = '', WAGGLE_POSTGRES_BIN = '' } = process.env
  const onHost = (command: string, WAGGLE_DATA: string): Promise<string> =>
    waggle(command.split(' '), { PATH, WAGGLE_POSTGRES_BIN, WAGGLE_DATA })
  const { recipient } = JSON.parse(await onHost('backup-key key.txt --json', folder))
  await time('backup', 'CLI', () => onHost(`backup all.age --recipient ${recipient}`, folder))
  await time('restore', 'CLI', () => onHost('restore all.age --identity key.txt', 'restored'))
}
