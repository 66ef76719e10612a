'use client'
import { ACTION_STATES, ASK_STATES } from '@waggle/bridge/operations/terms'
import { Forward, Plug, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { ListView } from '@/components/operations/list-view.tsx'
import { useList, useListQuery } from '@/components/operations/use-list.ts'
import { useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { ActionsTable } from '@/components/workflows/actions-table.tsx'
import { AsksTable } from '@/components/workflows/asks-table.tsx'
import { ACTION_LOOKS, ASK_LOOKS, type Ask } from '@/components/workflows/looks.ts'

const LISTS = { Approvals: '/governance', Actions: '/governance/actions', Handoffs: '/governance/handoffs' }

function Header({ title, children }: { title: keyof typeof LISTS; children: ReactNode }): ReactNode {
  const others = (
    <nav aria-label="Governance" className="flex gap-0.5 rounded-lg border bg-sunken p-0.5">
      {Object.entries(LISTS).map(([label, href]) => (
        <Link
          key={href}
          href={href}
          aria-current={label === title ? 'page' : undefined}
          className="rounded-md px-3 py-1 font-medium text-muted hover:text-ink aria-[current=page]:bg-surface aria-[current=page]:text-ink aria-[current=page]:shadow-card"
        >
          {label}
        </Link>
      ))}
    </nav>
  )
  return (
    <PageHeader title={title} actions={others}>
      {children}
    </PageHeader>
  )
}

function AskList({ kind, nothingYet }: { kind: Ask['kind']; nothingYet: ReactNode }): ReactNode {
  const list = useList(ASK_STATES, kind === 'approval' ? 'open' : undefined)
  const query = useListQuery(trpc.governance.asks.queryOptions({ ...list.filter, kind }))
  return (
    <ListView
      noun={`${kind}s`}
      list={list}
      query={query}
      looks={ASK_LOOKS[kind]}
      filters={[]}
      nothingYet={nothingYet}
    >
      {(rows) => <AsksTable kind={kind} rows={rows} linksToRuns />}
    </ListView>
  )
}

export function ApprovalList(): ReactNode {
  return (
    <>
      <Header title="Approvals">
        They are decided in Buzz, by a signed reply to the request, and never here.
      </Header>
      <AskList
        kind="approval"
        nothingYet={
          <EmptyState icon={ShieldCheck} title="No approvals yet">
            A run asks for one before it writes through a connector, unless a policy says otherwise.
          </EmptyState>
        }
      />
    </>
  )
}

export function HandoffList(): ReactNode {
  return (
    <>
      <Header title="Handoffs">
        Work that one agent has handed to another. Only the key that was asked can report back.
      </Header>
      <AskList
        kind="handoff"
        nothingYet={
          <EmptyState icon={Forward} title="No handoffs yet">
            A workflow makes one with a handoff step, or by giving its agent delegates.
          </EmptyState>
        }
      />
    </>
  )
}

export function ActionList(): ReactNode {
  const list = useList(ACTION_STATES)
  const query = useListQuery(trpc.governance.actions.queryOptions(list.filter))
  const [dialog, open] = useDialog()
  const nothingYet = (
    <EmptyState icon={Plug} title="No actions yet">
      Every write through a connector shows here, whether or not it was sent.
    </EmptyState>
  )
  return (
    <>
      <Header title="Actions">
        Each is sent at most once. An administrator reconciles any whose outcome is in doubt.
      </Header>
      <ListView
        noun="actions"
        list={list}
        query={query}
        looks={ACTION_LOOKS}
        filters={[]}
        nothingYet={nothingYet}
      >
        {(rows) => <ActionsTable rows={rows} open={open} linksToRuns />}
      </ListView>
      {dialog}
    </>
  )
}
