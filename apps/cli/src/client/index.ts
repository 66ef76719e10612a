import { isTRPCClientError } from '@trpc/client'
import type { procedures } from './procedures.ts'
import { connectTo } from './remote.ts'

export type Client = typeof procedures

export interface ClientOptions {
  /** The dashboard's address, such as `https://waggle.example.com`. */
  url: string
  apiKey: string
}

export interface ApiError extends Error {
  /** Absent when no Waggle server answered. */
  data?: {
    /** Such as `UNAUTHORIZED`, `FORBIDDEN`, `NOT_FOUND`, `BAD_REQUEST` or `CONFLICT`. */
    code: string
    httpStatus: number
    problems: { field: string; message: string }[]
  }
}

export function createClient({ url, apiKey }: ClientOptions): Client {
  if (!URL.canParse(url)) throw new TypeError("`url` must be the dashboard's address.")
  if (!apiKey) throw new TypeError('`apiKey` is required.')
  return connectTo(url, apiKey) as unknown as Client
}

export function isApiError(error: unknown): error is ApiError {
  return isTRPCClientError(error)
}
