export { type Activity, activityInput, getActivity } from './activity.ts'
export { askFilter, listAsks } from './asks.ts'
export * from './close-dead-letters.ts'
export * from './controls.ts'
export * from './doctor.ts'
export type { Check } from './findings.ts'
export { getHealth, listChannels } from './health.ts'
export {
  ACTIONS_LISTING,
  deadLetterFilter,
  inboxFilter,
  listDeadLetters,
  listInbox,
  listOutbox,
  listRuns,
  outboxFilter,
  runFilter,
} from './lists.ts'
export * from './overview.ts'
export { PAGE_FIELDS, type Page, pageOf } from './paging.ts'
export * from './read-event.ts'
export { activeMappingsOf } from './scope.ts'
export { explainReason } from './terms.ts'
export * from './why.ts'
