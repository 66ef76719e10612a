export * from './artifacts/export.ts'
export * from './artifacts/read.ts'
export { artifactInput, WITH_CURRENT_REVISION } from './artifacts/records.ts'
export * from './artifacts/run-method.ts'
export * from './artifacts/write.ts'
export * from './canvas/state.ts'
export * from './canvas/targets.ts'
export * from './evidence/add.ts'
export { citedIds } from './evidence/facts.ts'
export * from './evidence/import.ts'
export * from './evidence/redact.ts'
export * from './evidence/register.ts'
export * from './evidence/summary.ts'
export { tagEvidence, tagEvidenceInput } from './evidence/tags.ts'
export * from './evidence/withdraw.ts'
export { isQuotedFrom } from './evidence/words.ts'
export * from './gates/decide.ts'
export { type Gate, gateOf, gateStatus, type Receipt, receiptsOf } from './gates/gate.ts'
export * from './orchestration/dispatch.ts'
export { closeHandoff, closeHandoffInput, handOff, handoffInput } from './orchestration/handoffs.ts'
export { createPlan, orchestrationStatus, planInput } from './orchestration/plans.ts'
export {
  authorOf,
  changeProject,
  type ProjectInput,
  projectInput,
  readableProject,
  readProject,
  UNRESOLVED,
} from './projects/access.ts'
export * from './projects/boards.ts'
export * from './projects/members.ts'
export * from './projects/projects.ts'
export { type FactCheck, factCheck, replayChecks } from './review/factcheck.ts'
export { reviewChain } from './review/records.ts'
export * from './review/review.ts'
