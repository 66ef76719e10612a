import { keepPreviousData } from '@tanstack/react-query'
import { reasonCodeSchema, searchSchema } from '@waggle/bridge/operations/search'
import { createParser, type Options, parseAsString, type SingleParserBuilder, useQueryStates } from 'nuqs'
import { z } from 'zod'
import { useLiveQuery } from '../shell/live.ts'

/** A value that the API would refuse counts as absent, so that a mangled link still opens. */
const valid = (schema: z.ZodType<string>): SingleParserBuilder<string> =>
  createParser({ parse: (text) => schema.safeParse(text).data ?? null, serialize: String })

export const parseAsCursor = valid(z.uuid())

const PARAMS = {
  state: parseAsString,
  search: parseAsString,
  channel: valid(z.uuid()),
  reason: valid(reasonCodeSchema),
  until: valid(z.iso.datetime({ local: true, precision: -1 }).length(16)),
  cursor: parseAsCursor,
}

export type Params = Record<keyof typeof PARAMS, string | null>

export interface List<State> {
  params: Params
  /** Any change but of the cursor goes back to the newest page. */
  change(changes: Partial<Params>, options?: Options): void
  isSearchValid: boolean
  /** What every list's procedure takes. */
  filter: {
    state: State | undefined
    search: string | undefined
    until: string | undefined
    cursor: string | undefined
  }
  channel: string | undefined
  reason: string | undefined
}

/** A list's filters, which live in the URL. */
export function useList<State extends string>(states: readonly State[], initial?: State): List<State> {
  const [params, setParams] = useQueryStates(PARAMS)
  const search = searchSchema.safeParse(params.search).data
  const state =
    params.state === 'all' ? undefined : (states.find((known) => known === params.state) ?? initial)
  return {
    params,
    change: (changes, options) => setParams({ cursor: null, ...changes }, options),
    isSearchValid: !params.search?.trim() || search !== undefined,
    filter: {
      state,
      search,
      until: params.until ? `${params.until}:00Z` : undefined,
      cursor: params.cursor ?? undefined,
    },
    channel: params.channel ?? undefined,
    reason: params.reason ?? undefined,
  }
}

/** Keeps the rows on show while those for new filters load. */
export const useListQuery: typeof useLiveQuery = (options) =>
  useLiveQuery({ ...options, placeholderData: keepPreviousData })
