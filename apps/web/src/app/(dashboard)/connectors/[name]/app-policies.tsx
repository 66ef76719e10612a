'use client'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, trpc } from '@/client/api.ts'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { type Closable, FormDialog, type OpenDialog } from '@/components/ui/dialog.tsx'
import { Checkbox, ChoiceField, TextField } from '@/components/ui/fields.tsx'
import { Link } from '@/components/ui/link.tsx'
import { formatDuration } from '@/components/ui/relative-time.tsx'
import { Badge, type Tone } from '@/components/ui/state-badge.tsx'
import { Table } from '@/components/ui/table.tsx'
import type { Connector } from '../connectors.tsx'

type Use = Connector['apps'][number]
type Policy = Use['policies'][string]

const EFFECTS: Record<Policy['effect'], { label: string; tone: Tone; explanation: string }> = {
  allow: { label: 'Allow', tone: 'good', explanation: 'It is sent without asking anyone.' },
  ask: { label: 'Ask', tone: 'accent', explanation: 'The run waits until a person decides it in Buzz.' },
  deny: { label: 'Deny', tone: 'bad', explanation: 'It is never sent.' },
}

export function AppPolicies({
  connector: { name: connector, actions },
  use,
  open,
}: {
  connector: Connector
  use: Use
  open: OpenDialog
}): ReactNode {
  const { app, isGranted, policies } = use
  const { data: modes } = useQuery(trpc.governance.modes.queryOptions())
  const isObserving = modes?.some((each) => each.app === app && each.mode === 'observe')
  const verb = isGranted ? 'Withdraw' : 'Grant'
  const confirm = (): void =>
    open((close) => (
      <FormDialog
        danger={isGranted}
        title={`${verb} ${connector} ${isGranted ? 'from' : 'to'} ${app}?`}
        description={
          isGranted
            ? 'Its pending approvals are cancelled, and granting it again does not bring them back.'
            : "The app's runs can then call its actions, under these policies."
        }
        submitLabel={verb}
        onClose={close}
        onSubmit={() =>
          api.connectors.setGrant
            .mutate({ app, connector, isGranted: !isGranted })
            .then(() => (isGranted ? 'Withdrawn.' : 'Granted.'))
        }
      />
    ))
  return (
    <Card
      title={
        <>
          <span className="mr-1.5">App {app}</span>{' '}
          <Badge tone={isGranted ? 'good' : 'neutral'}>{isGranted ? 'Granted' : 'Not granted'}</Badge>
        </>
      }
      description={
        isObserving && (
          <>
            It is in observe mode, so even an approved write is only recorded.{' '}
            <Link href="/apps" className="link">
              Change its mode
            </Link>
          </>
        )
      }
      actions={
        <Button
          variant={isGranted ? 'secondary' : 'primary'}
          aria-label={`${verb} for ${app}`}
          onClick={confirm}
        >
          {verb}
        </Button>
      }
    >
      <Table
        label={`Policies in ${app}`}
        rows={actions.map((action) => ({ ...action, policy: policies[action.name] as Policy }))}
        rowKey={({ name }) => name}
        columns={[
          {
            header: 'Action',
            grow: true,
            cell: ({ name, description }) => (
              <>
                <code className="mr-1.5 font-medium">{name}</code>{' '}
                <span className="text-muted">{description}</span>
              </>
            ),
          },
          { header: 'Access', from: 'sm', cell: ({ access }) => access },
          { header: 'Policy', cell: ({ policy }) => <PolicySummary {...policy} /> },
          {
            header: 'Change',
            controls: true,
            cell: ({ name: action, policy }) => (
              <Button
                size="small"
                aria-label={`Change the policy of ${action} in ${app}`}
                onClick={() =>
                  open((close) => (
                    <ChangePolicy target={{ app, connector, action }} policy={policy} onClose={close} />
                  ))
                }
              >
                Change
              </Button>
            ),
          },
        ]}
      />
    </Card>
  )
}

function PolicySummary({ effect, selfApproval, expiresInSeconds }: Policy): ReactNode {
  const { label, tone } = EFFECTS[effect]
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      {effect === 'ask' && (
        <span className="ml-2 text-muted max-md:hidden">
          {selfApproval ? 'any approver' : 'a second person'}, within{' '}
          {formatDuration(expiresInSeconds * 1000)}
        </span>
      )}
    </>
  )
}

function ChangePolicy({
  target,
  policy,
  onClose,
}: Closable & { target: { app: string; connector: string; action: string }; policy: Policy }): ReactNode {
  return (
    <FormDialog
      title={`Policy for ${target.connector}.${target.action} in ${target.app}`}
      description="A change cancels this action's pending approvals."
      submitLabel="Save"
      onClose={onClose}
      onSubmit={async (value) => {
        await api.connectors.setPolicy.mutate({
          ...target,
          effect: value('effect') as Policy['effect'],
          selfApproval: value('selfApproval') !== '',
          expiresInSeconds: Number(value('expiresInSeconds')),
        })
        return 'Saved the policy.'
      }}
    >
      <ChoiceField
        name="effect"
        label="When a run calls it"
        defaultValue={policy.effect}
        options={Object.entries(EFFECTS).map(([value, effect]) => ({ value, ...effect }))}
      />
      <TextField
        name="expiresInSeconds"
        label="Seconds to decide"
        type="number"
        min={1}
        required
        defaultValue={policy.expiresInSeconds}
        hint="An undecided request then counts as denied. A day is 86400."
      />
      <Checkbox
        name="selfApproval"
        label="The person who asked may decide it too"
        defaultChecked={policy.selfApproval}
      />
    </FormDialog>
  )
}
