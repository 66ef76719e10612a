import { type Block, table } from '../layout.ts'
import type { CanvasRecords } from '../records.ts'
import { counted, link, sortedBy, text } from '../text.ts'
import { evidenceCount } from './evidence.ts'

export function charter({ project, channel }: CanvasRecords): Block[] {
  const facts = [
    ['Project', link('project', project.id)],
    ['Channel', text(channel.name)],
    ['Channel id', text(channel.id)],
    ...(project.client ? [['Client', text(project.client)]] : []),
    ...(project.service ? [['Service', text(project.service)]] : []),
  ]
  return [
    'This Canvas is navigation, not proof. It is generated from the records in the design store, and only they count. Evidence stays in the store: this page gives its sources and ids, never its text.',
    table(['Item', 'Value'], facts, (cells) => cells),
    'A row is **final** (stored, and passed by a reviewer), **draft** (stored, and not passed), **observed in chat** (someone said so, and nothing is stored) or **planned** (not begun).',
  ]
}

function describeGate({ toPhase, blockers }: CanvasRecords['gate']): string {
  if (!toPhase) return 'It is the last phase, so no gate is left.'
  return blockers.length > 0
    ? `The gate to ${text(toPhase)} is **blocked**: see section 8.`
    : `The gate to ${text(toPhase)} is **ready**, and waits for a person to decide.`
}

export function gateState({ project, gate, receipts }: CanvasRecords): Block[] {
  return [
    `The project is in **${text(project.phase)}**. ${describeGate(gate)} No agent can pass a gate.`,
    table(
      ['Receipt', 'Decision', 'Phases', 'By', 'When (UTC)', 'Rationale'],
      receipts.toReversed(),
      ({ id, decision, fromPhase, toPhase, decidedBy, decidedAt, rationale }) => [
        link('receipt', id),
        text(decision),
        text(`${fromPhase} to ${toPhase}`),
        text(decidedBy),
        decidedAt.slice(0, 16).replace('T', ' '),
        text(rationale),
      ],
      'No gate has been decided.',
    ),
  ]
}

export function roster(records: CanvasRecords): Block[] {
  return [
    "From the channel's mapping and the project's members. It does not say who is online.",
    table(
      ['Name', 'Is', 'Role', 'Recorded in', 'Public key'],
      sortedBy(
        records.roster,
        ({ kind, name, role, pubkey }) => `${kind === 'agent'} ${name} ${role} ${pubkey}`,
      ),
      ({ name, kind, role, recordedIn, pubkey }) => [text(name), kind, text(role), recordedIn, text(pubkey)],
      'Nobody is recorded.',
    ),
  ]
}

export function integrity(records: CanvasRecords): Block[] {
  const { artifacts, reviews, handoffs, receipts } = records
  const counts = [
    counted(evidenceCount(records), 'piece of evidence', 'pieces of evidence'),
    counted(artifacts.length, 'artifact'),
    counted(reviews.length, 'review'),
    counted(handoffs.length, 'handoff'),
    counted(receipts.length, 'receipt'),
  ]
  return [
    `Rendered from ${counts.join(', ')}. Editing this page changes no record, and stops its updates until the lead has seen the edit. The hash covers everything above it; \`waggle canvas verify\` checks it.`,
  ]
}
