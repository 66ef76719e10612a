import { type QueryKey, type UseQueryOptions, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { usePreferences } from './preferences.tsx'

/** Query options that follow the live-refresh control. A hidden tab stops refreshing, and catches up when shown. */
export function useLiveOptions(): { refetchInterval: number | false; refetchOnWindowFocus: boolean } {
  const { refreshSeconds, isPaused } = usePreferences()
  return { refetchInterval: isPaused ? false : refreshSeconds * 1000, refetchOnWindowFocus: !isPaused }
}

export function useLiveQuery<Fetched, Failure, Data, Key extends QueryKey>(
  options: UseQueryOptions<Fetched, Failure, Data, Key>,
): UseQueryResult<Data, Failure> {
  return useQuery({ ...useLiveOptions(), ...options })
}
