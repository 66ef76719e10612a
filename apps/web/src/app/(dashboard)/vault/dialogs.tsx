import type { ReactNode } from 'react'
import { api, type Inputs } from '@/client/api.ts'
import { type Closable, FormDialog, ReasonDialog } from '@/components/ui/dialog.tsx'
import { SelectField, TextField } from '@/components/ui/fields.tsx'
import { SignerFields, storeSigner } from './signer-fields.tsx'

export type SecretName = Inputs['vault']['delete']

export function NewSigner({ onClose }: Closable): ReactNode {
  return (
    <FormDialog
      title="New signer"
      description="Waggle makes the key and seals it. Nobody ever sees its secret half."
      submitLabel="Store the signer"
      onClose={onClose}
      onSubmit={async (value) => `Stored the signer ${(await storeSigner(value)).credential}.`}
    >
      <SignerFields />
    </FormDialog>
  )
}

export function RevokeSigner({ name, onClose }: Closable & { name: string }): ReactNode {
  return (
    <ReasonDialog
      title={`Revoke the signer ${name}?`}
      description="For a key that has leaked. Its secret half is erased for good, and every agent that signs with it stops at once, until you rotate its signer under Buzz."
      submitLabel="Revoke"
      danger
      onClose={onClose}
      onSubmit={(reason) => api.vault.revokeSigner.mutate({ name, reason }).then(() => `Revoked ${name}.`)}
    />
  )
}

const PROVIDERS = [
  { value: 'model', label: 'A model' },
  { value: 'connector', label: 'A connector' },
]

export function StoreSecret({ replacing, onClose }: Closable & { replacing?: SecretName }): ReactNode {
  return (
    <FormDialog
      title={replacing ? `Store ${replacing.provider}/${replacing.name}` : 'Store a secret'}
      description="It takes the place of any secret of the same name, and cannot be read back."
      submitLabel="Store the secret"
      onClose={onClose}
      onSubmit={async (value) => {
        const target = replacing ?? ({ provider: value('provider'), name: value('name') } as SecretName)
        await api.vault.set.mutate({ ...target, secret: value('secret') })
        return `Stored ${target.provider}/${target.name}.`
      }}
    >
      {!replacing && (
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField name="provider" label="For" options={PROVIDERS} />
          <TextField name="name" label="Name" required />
        </div>
      )}
      <TextField name="secret" label="Secret" type="password" required />
    </FormDialog>
  )
}

export function DeleteSecret({ secret, onClose }: Closable & { secret: SecretName }): ReactNode {
  return (
    <FormDialog
      title={`Delete ${secret.provider}/${secret.name}?`}
      description="Whatever needs it fails until another is stored."
      submitLabel="Delete"
      danger
      onClose={onClose}
      onSubmit={() => api.vault.delete.mutate(secret).then(() => 'Deleted.')}
    />
  )
}
