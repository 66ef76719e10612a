export * from './channels.ts'
export * from './constants.ts'
export {
  type ClaimedEvent,
  channelOf,
  type EventTemplate,
  eventHash,
  type Filter,
  oldestFirst,
  parseEvent,
  type Tag,
  tagValues,
  type VerifiedEvent,
  verifyEvent,
} from './events.ts'
export * from './identifiers.ts'
export * from './profiles.ts'
export * from './relay-error.ts'
export type { RelayInfo } from './relay-http.ts'
export * from './relay-session.ts'
export { verifySignature } from './signatures.js'
export * from './signer.ts'
export * from './threads.ts'
