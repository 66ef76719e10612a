'use client'
import { useQuery } from '@tanstack/react-query'
import { CONDITION_NAMES, CONDITIONS } from '@waggle/bridge/alerts/terms'
import { channelLabel } from '@waggle/bridge/operations/terms'
import { type ReactNode, useState } from 'react'
import { api, type Outputs, trpc } from '@/client/api.ts'
import { type Closable, FormDialog } from '@/components/ui/dialog.tsx'
import { Checkbox, GroupProblem, SelectField, TextField } from '@/components/ui/fields.tsx'
import type { ValueOf } from '@/components/ui/form.tsx'

export type Alert = Outputs['alerts']['list'][number]

export function EditAlert({
  alert,
  taken = [],
  onClose,
}: Closable & { alert?: Alert; taken?: string[] }): ReactNode {
  const [channel, setChannel] = useState(alert?.channel?.id ?? '')
  const mapped = useQuery(trpc.channels.list.queryOptions()).data?.filter(({ isMapped }) => isMapped) ?? []
  const channels = new Map(
    [...mapped, ...(alert?.channel ? [alert.channel] : [])].map((each) => [each.id, each]),
  )

  async function save(value: ValueOf): Promise<string> {
    const name = alert?.name ?? value('name')
    if (taken.includes(name))
      throw new Error('An alert of that name exists. Edit it, or choose another name.')
    await api.alerts.set.mutate({
      name,
      conditions: CONDITION_NAMES.filter((condition) => value(condition)),
      url: value('url') || undefined,
      channel: channel || undefined,
    })
    return `Saved ${name}.`
  }

  return (
    <FormDialog
      title={alert ? `Edit ${alert.name}` : 'Add an alert'}
      description="Each thing is reported once, and more of it at most every five minutes."
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!alert && <TextField name="name" label="Name" required placeholder="on-call" />}
      <SelectField
        name="channel"
        label="Send to"
        value={channel}
        onChange={(event) => setChannel(event.target.value)}
        options={[
          { value: '', label: 'A webhook' },
          ...[...channels.values()].map((each) => ({ value: each.id, label: channelLabel(each) })),
        ]}
      />
      {!channel && (
        <TextField
          name="url"
          label="Webhook URL"
          type="url"
          required={!alert?.host}
          placeholder="https://hooks.example.com/…"
          hint={
            alert?.host
              ? `Leave it empty to keep the one at ${alert.host}.`
              : 'It is sealed, and only its host is shown again.'
          }
        />
      )}
      <fieldset className="flex flex-col gap-1">
        <legend className="mb-1.5 font-medium">About</legend>
        {CONDITION_NAMES.map((condition) => (
          <Checkbox
            key={condition}
            name={condition}
            label={CONDITIONS[condition]}
            defaultChecked={alert?.conditions.includes(condition) ?? true}
          />
        ))}
        <GroupProblem name="conditions" />
      </fieldset>
    </FormDialog>
  )
}

export function TestAlert({ name, onClose }: Closable & { name: string }): ReactNode {
  async function send(): Promise<string> {
    const { cause } = await api.alerts.test.mutate({ name })
    if (cause) throw new Error(`${cause.explanation} ${cause.fix}`)
    return `The test reached ${name}.`
  }
  return (
    <FormDialog
      title={`Send a test to ${name}?`}
      description="It goes the way that a real alert does, and says that nothing is wrong."
      submitLabel="Send"
      onClose={onClose}
      onSubmit={send}
    />
  )
}

export function RemoveAlert({ name, onClose }: Closable & { name: string }): ReactNode {
  return (
    <FormDialog
      title={`Remove ${name}?`}
      description="Nothing more is sent to it."
      submitLabel="Remove"
      danger
      onClose={onClose}
      onSubmit={() => api.alerts.remove.mutate({ name }).then(() => `Removed ${name}.`)}
    />
  )
}
