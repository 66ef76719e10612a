import { hash, randomBytes } from 'node:crypto'
import { v7 } from 'uuid'

/** Time-ordered, so that lists can page by id and new rows land at the end of an index. */
export const newId = (): string => v7()

export const newToken = (prefix: string): string => `${prefix}_${randomBytes(32).toString('base64url')}`

export const sha256Hex = (data: string | Uint8Array): string => hash('sha256', data)
