'use client'
import { type ReactNode, useState } from 'react'
import { api } from '@/client/api.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { type Closable, Dialog, ReasonDialog } from '@/components/ui/dialog.tsx'
import { optionsOf, SelectField, TextField } from '@/components/ui/fields.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { AddToChannel, AdmitToRelay } from '../../admit-commands.tsx'
import type { Mapping } from '../../mapping.ts'
import { type Signer, useSpareSigners } from '../../signers.ts'
import { AskAgain, isOnRoster, useSurvey } from '../../survey.tsx'

export type MappingDialog = Closable & { mapping: Mapping }

export function Disconnect({ mapping: { name }, onClose }: MappingDialog): ReactNode {
  return (
    <ReasonDialog
      title={`Disconnect ${name}?`}
      description="Waggle stops reading and publishing, and frees the channels. You can reconnect, but mentions sent meanwhile are never answered. To hold them instead, pause the channel."
      submitLabel="Disconnect"
      danger
      onClose={onClose}
      onSubmit={(reason) =>
        api.mappings.disconnect.mutate({ name, reason }).then(() => `Disconnected ${name}.`)
      }
    />
  )
}

export function Reconnect({ mapping: { name }, onClose }: MappingDialog): ReactNode {
  return (
    <ReasonDialog
      title={`Reconnect ${name}?`}
      description="Its agents answer new mentions again."
      submitLabel="Reconnect"
      onClose={onClose}
      onSubmit={(reason) =>
        api.mappings.reconnect.mutate({ name, reason }).then(() => `Reconnected ${name}.`)
      }
    />
  )
}

export function Revoke({ mapping: { name, document }, onClose }: MappingDialog): ReactNode {
  return (
    <ReasonDialog
      title={`Revoke ${name} for good?`}
      description={`This erases the keys of its signers (${document.agents.map(({ credential }) => credential).join(', ')}), except those that another mapping uses. Neither the mapping nor an erased key can ever come back.`}
      submitLabel="Revoke for good"
      danger
      onClose={onClose}
      onSubmit={async (reason, value) => {
        if (value('confirmation') !== name) throw new Error(`Type ${name} to confirm.`)
        await api.mappings.revoke.mutate({ name, reason })
        return `Revoked ${name}.`
      }}
    >
      <TextField name="confirmation" label="The mapping's name" required placeholder={name} />
    </ReasonDialog>
  )
}

export function RotateSigner({ mapping, agent, onClose }: MappingDialog & { agent: string }): ReactNode {
  const spare = useSpareSigners(mapping.document)
  const [chosen, choose] = useState('')
  const signer = spare.find(({ credential }) => credential === chosen) ?? spare[0]
  const title = `Rotate the signer of ${agent}`
  if (!signer) {
    return (
      <Dialog
        title={title}
        description="It needs another signer to change to, and the vault has none to spare."
        onClose={onClose}
      >
        <ButtonLink href="/vault" variant="primary" className="self-end">
          Make one in the vault
        </ButtonLink>
      </Dialog>
    )
  }
  const { credential } = signer
  return (
    <ReasonDialog
      wide
      title={title}
      description="In Buzz the agent becomes a new member. Mentions of its old key are recorded, but no longer answered."
      submitLabel="Rotate signer"
      onClose={onClose}
      onSubmit={(reason) =>
        api.mappings.rotateSigner
          .mutate({ name: mapping.name, agent, credential, reason })
          .then(() => `${agent} now signs as ${credential}.`)
      }
    >
      <SelectField
        label="New signer"
        options={optionsOf(spare.map((other) => other.credential))}
        value={credential}
        onChange={({ target }) => choose(target.value)}
      />
      <Readiness mapping={mapping} agent={agent} signer={signer} />
    </ReasonDialog>
  )
}

/** A warning only: a key that has leaked should be replaced even while the relay is out of reach. */
function Readiness({
  mapping: { document },
  agent,
  signer,
}: {
  mapping: Mapping
  agent: string
  signer: Signer
}): ReactNode {
  const survey = useSurvey(document.community.relay, [signer.credential])
  if (survey.isAsking && !survey.isAnswered && !survey.fault)
    return <Notice tone="info" title="Asking the relay about this key…" />
  const missing = document.channels.filter(
    ({ id, agents }) =>
      agents.includes(agent) &&
      !survey.channels.some((seen) => seen.id === id && isOnRoster(seen, signer.pubkey)),
  )
  if (missing.length === 0) return <Notice tone="good" title="This key is in all of the agent's channels." />
  return (
    <Notice
      tone="warn"
      title={`The relay does not show this key in ${missing.length} of the agent's channels. It cannot answer there until it is added.`}
    >
      <div className="flex flex-col gap-3 pt-1">
        {!survey.isAnswered && <AdmitToRelay pubkey={signer.pubkey} />}
        <AddToChannel pubkey={signer.pubkey} channelId={missing[0]?.id} />
        <div>
          <AskAgain survey={survey} />
        </div>
      </div>
    </Notice>
  )
}
