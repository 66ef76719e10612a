'use client'
import { LockKeyhole } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { Detail } from '@/components/operations/detail.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { useDialog } from '@/components/ui/dialog.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { Badge } from '@/components/ui/state-badge.tsx'
import { VersionViews } from '@/components/workflows/version-views.tsx'
import { StoreSecret } from '../../vault/dialogs.tsx'
import { ConnectorEditor } from '../connector-editor.tsx'
import { type Connector, CredentialBadge } from '../connectors.tsx'
import { AppPolicies } from './app-policies.tsx'

export function ConnectorView(): ReactNode {
  const { name } = useParams<{ name: string }>()
  const query = useLiveQuery(trpc.connectors.get.queryOptions({ name }))
  const summary = useLiveQuery(
    trpc.connectors.list.queryOptions(undefined, { select: (all) => all.find((row) => row.name === name) }),
  )
  return (
    <Detail query={query}>
      {({ version, source, history }) => (
        <>
          <PageHeader
            title={name}
            badge={<Badge>Version {version}</Badge>}
            back={{ href: '/connectors', label: 'Connectors' }}
          >
            {summary.data?.description}
          </PageHeader>
          <VersionViews
            catalogue="connectors"
            {...{ name, history }}
            overview={<Loaded query={summary}>{(connector) => <Overview connector={connector} />}</Loaded>}
            editor={<ConnectorEditor latest={{ name, version, source }} />}
          />
        </>
      )}
    </Detail>
  )
}

function Overview({ connector }: { connector: Connector }): ReactNode {
  const [dialog, open] = useDialog()
  const { name, apps, hasCredential } = connector
  return (
    <>
      <Card padded>
        <div className="flex flex-wrap items-center justify-between gap-3">
          <div className="min-w-0 flex-1 basis-56">
            <h2 className="font-semibold">
              <span className="mr-1.5">Credential</span> <CredentialBadge {...connector} />
            </h2>
            <p className="text-muted">
              It is kept in the vault. Only a runner can open it, and no model ever sees it.
            </p>
          </div>
          <Button
            icon={LockKeyhole}
            onClick={() =>
              open((close) => <StoreSecret replacing={{ provider: 'connector', name }} onClose={close} />)
            }
          >
            {hasCredential ? 'Replace' : 'Store'} the credential
          </Button>
        </div>
      </Card>
      {apps.map((use) => (
        <AppPolicies key={use.app} connector={connector} use={use} open={open} />
      ))}
      {dialog}
    </>
  )
}
