import { type Caller, describeActor } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { newId } from '@waggle/core/ids'
import { textSchema } from '@waggle/core/names'
import { z } from 'zod'
import { PHASES, type Phase } from '../practice/index.ts'
import { type Change, changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { replayChecks } from '../review/factcheck.ts'
import { approvedArtifacts, type Gate, gateDigest, gateOf, type Receipt, receiptOf } from './gate.ts'

const CLOCK_TOLERANCE_MS = 5 * 60_000
const MAX_BLOCKERS_SHOWN = 20

const keySchema = z
  .string()
  .regex(/^[\w.:/@+-]{1,128}$/, 'must be 1 to 128 letters, digits or any of . : / @ + - _')
const rationaleSchema = textSchema(4000).describe('Why you decided so.')

const decisionInput = projectInput.extend({
  idempotencyKey: keySchema.describe('Any id of your choice. Repeating it returns the first answer.'),
})
export const advancePhaseInput = decisionInput.extend({
  toPhase: z.enum(PHASES).describe('The next phase.'),
  approvalReceipt: z
    .strictObject({
      receiptId: keySchema,
      approvedBy: textSchema(254).describe('Your own e-mail address.'),
      decision: z.literal('approved', 'must be "approved"; a refusal is recorded with phase-refuse'),
      rationale: rationaleSchema,
      approvedAt: z.iso.datetime({ offset: true, error: 'must be a time such as 2030-04-28T09:30:00Z' }),
      digest: z.string().max(64).optional().describe("The gate's digest when you looked."),
    })
    .describe(
      '{"receiptId", "approvedBy", "decision": "approved", "rationale", "approvedAt"}, and optionally the "digest" of the gate.',
    ),
})
export const refusePhaseInput = decisionInput
  .partial({ idempotencyKey: true })
  .extend({ rationale: rationaleSchema })
export const reopenPhaseInput = refusePhaseInput.extend({
  toPhase: z.enum(PHASES).describe('The earlier phase to return to.'),
})

export interface Decided {
  phase: Phase
  receipt: Receipt
  /** True when the key had been used for this decision before, and nothing was done now. */
  repeated: boolean
}

type Decision = Pick<Receipt, 'projectId' | 'decision' | 'rationale'> &
  Partial<Pick<Receipt, 'idempotencyKey' | 'receiptId' | 'toPhase' | 'approvedAt' | 'approvedBy'>>

function personDeciding({ actor }: Caller): string {
  if (actor.kind === 'person' || actor.kind === 'signer') return describeActor(actor)
  throw new Refusal(
    'forbidden',
    actor.kind === 'host'
      ? 'Only a person decides a phase gate. Run `waggle login EMAIL` first, or decide in the dashboard.'
      : 'Only a person decides a phase gate. Check that nothing blocks it, then ask a lead to decide.',
  )
}

async function earlierReceipt({ tx }: Change, decision: Decision, person: string): Promise<Receipt | null> {
  const { projectId, idempotencyKey, receiptId, toPhase } = decision
  if (!idempotencyKey) return null
  const [first, another] = await tx.gateDecision.findMany({
    where: { projectId, OR: [{ idempotencyKey }, ...(receiptId ? [{ receiptId }] : [])] },
  })
  if (!first) return null
  const isSame =
    !another &&
    first.idempotencyKey === idempotencyKey &&
    first.decision === decision.decision &&
    first.approvedBy === person &&
    first.receiptId === (receiptId ?? first.receiptId) &&
    first.toPhase === (toPhase ?? first.toPhase)
  if (isSame) return receiptOf(first)
  throw new Refusal(
    'conflict',
    'That idempotency key or receipt id belongs to another decision. Choose new ones.',
  )
}

/** `check` refuses the decision, or returns the phase that it is about. */
async function decide(caller: Caller, decision: Decision, check: (gate: Gate) => Phase): Promise<Decided> {
  const person = personDeciding(caller)
  return changeProject(caller, 'design.lead', decision.projectId, async (change) => {
    const { tx, project, record } = change
    const {
      idempotencyKey = newId(),
      receiptId = newId(),
      approvedAt = new Date(),
      approvedBy = person,
    } = decision
    if (approvedBy.toLowerCase() !== person.toLowerCase())
      throw new Refusal('forbidden', `approvedBy must be the person who is signed in, ${person}.`)
    if (approvedAt.getTime() > Date.now() + CLOCK_TOLERANCE_MS)
      throw new Refusal('invalid', `approvedAt is in the future. It is now ${new Date().toISOString()}.`)
    const earlier = await earlierReceipt(change, decision, person)
    if (earlier) return { phase: project.phase, receipt: earlier, repeated: true }

    const gate = gateOf(project, await replayChecks(tx, project.id))
    const toPhase = check(gate)
    const step = {
      receiptId,
      fromPhase: project.phase,
      toPhase,
      digest: gateDigest(project, toPhase, gate.artifacts),
    }
    const stored = await tx.gateDecision.create({
      data: {
        ...decision,
        ...step,
        idempotencyKey,
        approvedAt,
        approvedBy: person,
        artifacts: approvedArtifacts(gate.artifacts),
      },
    })
    const phase = decision.decision === 'refused' ? project.phase : toPhase
    await tx.project.update({ where: { id: project.id }, data: { phase } })
    await record(
      { approved: 'phase.advance', refused: 'phase.refuse', reopened: 'phase.reopen' }[decision.decision],
      step,
    )
    return { phase, receipt: receiptOf(stored), repeated: false }
  })
}

function nextPhaseOf({ toPhase }: Gate): Phase {
  if (toPhase) return toPhase
  throw new Refusal('conflict', 'The project is in deliver, which is the last phase.')
}

export function advancePhase(
  caller: Caller,
  { approvalReceipt, ...input }: z.output<typeof advancePhaseInput>,
): Promise<Decided> {
  const { digest, approvedAt, ...receipt } = approvalReceipt
  return decide(caller, { ...input, ...receipt, approvedAt: new Date(approvedAt) }, (gate) => {
    if (input.toPhase !== nextPhaseOf(gate))
      throw new Refusal(
        'conflict',
        `A phase advances one step. The project is in ${gate.phase}, so the next is ${gate.toPhase}.`,
      )
    if (!gate.ready) {
      const problems = gate.blockers.slice(0, MAX_BLOCKERS_SHOWN).map(({ artifactId, node, message }) => ({
        field: [artifactId ?? 'project', node].filter(Boolean).join(' '),
        message,
      }))
      throw new Refusal('conflict', 'The gate is blocked.', problems)
    }
    if (digest && digest !== gate.digest)
      throw new Refusal(
        'conflict',
        'The final artifacts have changed since you looked. Read the gate again, then decide.',
      )
    return input.toPhase
  })
}

/** `request` is for a refusal that answers a request made earlier, when the project was in `fromPhase`. */
export function refusePhase(
  caller: Caller,
  input: z.output<typeof refusePhaseInput>,
  request?: { receiptId: string; fromPhase: string | undefined },
): Promise<Decided> {
  return decide(caller, { ...input, receiptId: request?.receiptId, decision: 'refused' }, (gate) => {
    if (request && request.fromPhase !== gate.phase)
      throw new Refusal('conflict', `The project has since moved to ${gate.phase}.`)
    return nextPhaseOf(gate)
  })
}

/** Earlier receipts stay. Going forward again takes new ones. */
export function reopenPhase(caller: Caller, input: z.output<typeof reopenPhaseInput>): Promise<Decided> {
  return decide(caller, { ...input, decision: 'reopened' }, ({ phase }) => {
    if (PHASES.indexOf(input.toPhase) < PHASES.indexOf(phase)) return input.toPhase
    throw new Refusal('conflict', `The project is in ${phase}. Only an earlier phase can be reopened.`)
  })
}
