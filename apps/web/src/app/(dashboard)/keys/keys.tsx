'use client'
import { useQuery } from '@tanstack/react-query'
import { Ban, CircleCheck, KeyRound, Plus } from 'lucide-react'
import { useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { api, type Outputs, trpc } from '@/client/api.ts'
import { matches } from '@/client/search.ts'
import { counted } from '@/components/operations/prose.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { type Closable, Dialog, FormDialog, type OpenDialog, useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState, Loaded, NoMatches } from '@/components/ui/empty-state.tsx'
import { optionsOf, SearchField, SelectField, TextField } from '@/components/ui/fields.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge, type StateLook } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'

type ApiKey = Outputs['keys']['list'][number]

const ACTIVE: StateLook = {
  label: 'Active',
  icon: CircleCheck,
  tone: 'good',
  explanation: 'Requests with this key are accepted.',
}
const REVOKED: StateLook = {
  label: 'Revoked',
  icon: Ban,
  tone: 'neutral',
  explanation: 'This key will never work again.',
}

export function Keys(): ReactNode {
  const keys = useLiveQuery(trpc.keys.list.queryOptions())
  const [search, setSearch] = useQueryState('search', { defaultValue: '' })
  const [dialog, open] = useDialog()
  const title = useCan('people.manage') ? "Everyone's keys" : 'Your keys'
  return (
    <>
      <PageHeader
        title="API keys"
        actions={
          <Button variant="primary" icon={Plus} onClick={() => open((close) => <NewKey onClose={close} />)}>
            New key
          </Button>
        }
      >
        For scripts and the command line. A person's key can do what that person can, and no more.
      </PageHeader>
      {keys.data?.length === 0 ? (
        <Card>
          <EmptyState icon={KeyRound} title="No API keys yet">
            Make one, then set <code>WAGGLE_URL</code> and <code>WAGGLE_API_KEY</code> to run{' '}
            <code>waggle</code> against this server from anywhere.
          </EmptyState>
        </Card>
      ) : (
        <Card
          title={title}
          actions={
            <SearchField
              label="Search keys"
              value={search}
              onChange={(event) => setSearch(event.target.value)}
            />
          }
        >
          <Loaded query={keys}>
            {(rows) => (
              <Table
                label={title}
                columns={columns(open)}
                rows={rows.filter((key) =>
                  matches(search, key.name, key.owner, key.app, key.projectId, key.ending),
                )}
                rowKey={(key) => key.id}
                empty={<NoMatches onClear={() => setSearch(null)} />}
              />
            )}
          </Loaded>
        </Card>
      )}
      {dialog}
    </>
  )
}

const columns = (open: OpenDialog): Column<ApiKey>[] => [
  {
    header: 'Name',
    grow: true,
    cell: ({ name, ending }) => (
      <>
        <span className="mr-1.5 font-medium">{name}</span> <code className="text-muted">…{ending}</code>
      </>
    ),
  },
  { header: 'Owner', from: 'md', cell: (key) => key.owner },
  { header: 'Limited to', from: 'sm', cell: (key) => <Limits apiKey={key} open={open} /> },
  { header: 'Created', from: 'xl', cell: (key) => <RelativeTime time={key.createdAt} /> },
  { header: 'Last used', from: 'sm', cell: (key) => <RelativeTime time={key.lastUsedAt} /> },
  { header: 'State', cell: (key) => <StateBadge look={key.revokedAt ? REVOKED : ACTIVE} /> },
  {
    header: 'Actions',
    controls: true,
    cell: (key) =>
      !key.revokedAt && (
        <Button
          size="small"
          aria-label={`Revoke ${key.name}`}
          onClick={() => open((close) => <RevokeKey apiKey={key} onClose={close} />)}
        >
          Revoke
        </Button>
      ),
  },
]

function Limits({ apiKey, open }: { apiKey: ApiKey; open: OpenDialog }): ReactNode {
  const { name, app, projectId, tools } = apiKey
  const limits = [
    app && `app ${app}`,
    projectId && 'one project',
    tools.length > 0 && counted(tools.length, 'tool'),
  ].filter(Boolean)
  if (limits.length === 0) return <span className="text-muted">its owner's rights</span>
  const details = (close: () => void): ReactNode => (
    <Dialog
      title={`Limits of ${name}`}
      description="To change them, make a new key and revoke this one."
      onClose={close}
    >
      <Facts
        facts={[
          ['App', app ?? 'Any'],
          [
            'Project',
            projectId ? (
              <Link key="project" href={`/projects/${projectId}`} className="link">
                {projectId}
              </Link>
            ) : (
              'Any'
            ),
          ],
          ['Tools', tools.length > 0 ? <code key="tools">{tools.join(', ')}</code> : 'Any'],
        ]}
      />
    </Dialog>
  )
  return (
    <button type="button" className="link" onClick={() => open(details)}>
      {limits.join(', ')}
    </button>
  )
}

function NewKey({ onClose }: Closable): ReactNode {
  const { data: apps = [] } = useQuery(trpc.apps.list.queryOptions())
  const mayMakeForAgents = useCan('people.manage')
  return (
    <FormDialog
      title="New API key"
      description="It works until it is revoked, or its owner is removed."
      submitLabel="Make the key"
      onClose={onClose}
      onSubmit={async (value) => {
        const input = {
          name: value('name'),
          app: value('app') || undefined,
          agent: value('agent') || undefined,
        }
        const advice = (
          <>
            Put it in <code>WAGGLE_API_KEY</code>, or send it as <code>Authorization: Bearer</code>.
          </>
        )
        return { name: 'API key', text: (await api.keys.create.mutate(input)).token, advice }
      }}
    >
      <TextField name="name" label="Name" required placeholder="monitoring" />
      <SelectField
        name="app"
        label="App"
        options={[{ value: '', label: 'All apps' }, ...optionsOf(apps.map(({ name }) => name))]}
        hint="A key that is pinned to one app sees only that app, and administers nothing."
      />
      {mayMakeForAgents && (
        <TextField
          name="agent"
          label="Agent (optional)"
          hint="Name an agent to make the key its own. It then has none of your rights."
        />
      )}
    </FormDialog>
  )
}

function RevokeKey({ apiKey: { id, name, owner }, onClose }: Closable & { apiKey: ApiKey }): ReactNode {
  return (
    <FormDialog
      title={`Revoke ${name}?`}
      description={`This key of ${owner} stops working at once, for good.`}
      submitLabel="Revoke"
      danger
      onClose={onClose}
      onSubmit={() => api.keys.revoke.mutate({ id }).then(() => `Revoked ${name}.`)}
    />
  )
}
