'use client'
import { Ban, LockKeyhole, PenLine, Plus, RefreshCw, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { useLiveQuery } from '@/components/shell/live.ts'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { ShortId } from '@/components/ui/copy.tsx'
import { type OpenDialog, useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState, Loaded } from '@/components/ui/empty-state.tsx'
import { ActionsMenu, MenuItem } from '@/components/ui/menu.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge, type StateLook } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'
import { DeleteSecret, NewSigner, RevokeSigner, type SecretName, StoreSecret } from './dialogs.tsx'

type Credential = Outputs['vault']['list'][number]

const SEALED: StateLook = {
  label: 'Sealed',
  icon: LockKeyhole,
  tone: 'good',
  explanation: 'Only the workers that need it can open it.',
}
const REVOKED: StateLook = {
  label: 'Revoked',
  icon: Ban,
  tone: 'neutral',
  explanation: 'The secret key is erased, and cannot be stored again.',
}

const NAME: Column<Credential> = {
  header: 'Name',
  grow: true,
  cell: ({ name }) => <span className="font-medium">{name}</span>,
}
const CHANGED: Column<Credential> = {
  header: 'Changed',
  from: 'sm',
  cell: ({ updatedAt }) => <RelativeTime time={updatedAt} />,
}

const signerColumns = (open: OpenDialog): Column<Credential>[] => [
  NAME,
  { header: 'Public key', from: 'sm', cell: ({ pubkey }) => pubkey && <ShortId id={pubkey} /> },
  CHANGED,
  { header: 'State', cell: ({ revokedAt }) => <StateBadge look={revokedAt ? REVOKED : SEALED} /> },
  {
    header: 'Actions',
    controls: true,
    cell: ({ name, revokedAt }) =>
      !revokedAt && (
        <ActionsMenu of={name}>
          <MenuItem
            icon={Ban}
            danger
            onSelect={() => open((close) => <RevokeSigner name={name} onClose={close} />)}
          >
            Revoke
          </MenuItem>
        </ActionsMenu>
      ),
  },
]

const secretColumns = (open: OpenDialog): Column<Credential>[] => [
  NAME,
  { header: 'For', cell: ({ provider }) => provider },
  { header: 'Revision', from: 'sm', align: 'right', cell: ({ revision }) => revision },
  CHANGED,
  {
    header: 'Actions',
    controls: true,
    cell: ({ provider, name }) => {
      const secret = { provider, name } as SecretName
      return (
        <ActionsMenu of={`${provider}/${name}`}>
          <MenuItem
            icon={RefreshCw}
            onSelect={() => open((close) => <StoreSecret replacing={secret} onClose={close} />)}
          >
            Replace
          </MenuItem>
          <MenuItem
            icon={Trash2}
            danger
            onSelect={() => open((close) => <DeleteSecret secret={secret} onClose={close} />)}
          >
            Delete
          </MenuItem>
        </ActionsMenu>
      )
    },
  },
]

export function Vault(): ReactNode {
  const credentials = useLiveQuery(trpc.vault.list.queryOptions())
  const [dialog, open] = useDialog()
  return (
    <>
      <PageHeader title="Vault">
        Secrets go in and never come out. The dashboard can seal one, but holds no key that opens it.
      </PageHeader>
      <Loaded query={credentials}>
        {(rows) => (
          <>
            <Card
              title="Signers"
              description="The keys that agents sign Buzz messages with."
              actions={
                <Button icon={Plus} onClick={() => open((close) => <NewSigner onClose={close} />)}>
                  New signer
                </Button>
              }
            >
              <Table
                label="Signers"
                columns={signerColumns(open)}
                rows={rows.filter(({ pubkey }) => pubkey)}
                rowKey={({ name }) => name}
                empty={
                  <EmptyState icon={PenLine} title="No signers yet">
                    Each agent needs one. Making the first opens the Buzz settings.
                  </EmptyState>
                }
              />
            </Card>
            <Card
              title="Secrets"
              description="API keys of models and connectors."
              actions={
                <Button icon={Plus} onClick={() => open((close) => <StoreSecret onClose={close} />)}>
                  Store a secret
                </Button>
              }
            >
              <Table
                label="Secrets"
                columns={secretColumns(open)}
                rows={rows.filter(({ pubkey }) => !pubkey)}
                rowKey={({ provider, name }) => `${provider}/${name}`}
                empty={
                  <EmptyState icon={LockKeyhole} title="No secrets yet">
                    A model's key lands here when you add the model.
                  </EmptyState>
                }
              />
            </Card>
          </>
        )}
      </Loaded>
      {dialog}
    </>
  )
}
