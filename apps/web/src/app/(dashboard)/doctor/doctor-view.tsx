'use client'
import { useQuery } from '@tanstack/react-query'
import { RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { Checks } from '@/components/operations/checks.tsx'
import type { CheckResult } from '@/components/operations/looks.ts'
import { counted } from '@/components/operations/prose.tsx'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'

/** One line for a check that ends alike for several subjects: ten agents that lack a model have one fault. */
function merged(checks: CheckResult[]): CheckResult[] {
  const lines = new Map<string, CheckResult>()
  for (const check of checks) {
    const key = JSON.stringify([check.name, check.status, check.cause])
    const subject = [lines.get(key)?.subject, check.subject].filter(Boolean).join(', ')
    lines.set(key, { ...check, subject })
  }
  return [...lines.values()]
}

export function DoctorView(): ReactNode {
  // Not live: each checkup spends some of the agents' quota at the relay.
  const checkup = useQuery(trpc.operations.doctor.queryOptions(undefined, { refetchOnWindowFocus: false }))
  return (
    <>
      <PageHeader
        title="Doctor"
        actions={
          <Button icon={RefreshCw} isBusy={checkup.isFetching} onClick={() => checkup.refetch()}>
            Check again
          </Button>
        }
      >
        Asks the relay, as each agent, whether a mention could be answered. <code>waggle doctor</code> does
        the same.
      </PageHeader>
      <Loaded query={checkup}>
        {({ isHealthy, checks }) => {
          const passed = checks.filter(({ status }) => status === 'passed')
          const failed = checks.filter(({ status }) => status === 'failed')
          const others = [
            ...failed,
            ...checks.filter(({ status }) => status !== 'passed' && status !== 'failed'),
          ]
          const calm =
            others.length > 0
              ? ({ tone: 'warn', title: 'No check failed, but not all passed' } as const)
              : ({ tone: 'good', title: 'Every check passed' } as const)
          return (
            <>
              <Notice
                {...(isHealthy ? calm : { tone: 'bad', title: `${counted(failed.length, 'check')} failed` })}
              >
                {passed.length} of {checks.length} passed, <RelativeTime time={checkup.dataUpdatedAt} />.
              </Notice>
              {others.length > 0 && (
                <Card title="To look into">
                  <Checks label="To look into" checks={merged(others)} />
                </Card>
              )}
              {passed.length > 0 && (
                <Card title="Passed">
                  <Checks label="Passed" checks={merged(passed)} />
                </Card>
              )}
            </>
          )
        }}
      </Loaded>
    </>
  )
}
