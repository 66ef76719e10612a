import { statement } from './index.ts'

/** Wakes whoever listens under that name: at once, or as the transaction commits. */
export const notify = statement<[name: string]>(`SELECT FROM pg_notify($1, '')`)
