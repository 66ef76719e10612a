import {
  credentialInput,
  deleteCredential,
  generateSigner,
  importSigner,
  importSignerInput,
  listCredentials,
  namedInput,
  revokeSigner,
  revokeSignerInput,
  setCredential,
  setCredentialInput,
} from '@waggle/access'
import { procedure, router } from '../trpc.ts'

export const vaultRouter = router({
  list: procedure.query(({ ctx }) => listCredentials(ctx.caller)),
  set: procedure.input(setCredentialInput).mutation(({ ctx, input }) => setCredential(ctx.caller, input)),
  delete: procedure.input(credentialInput).mutation(({ ctx, input }) => deleteCredential(ctx.caller, input)),
  createSigner: procedure.input(namedInput).mutation(({ ctx, input }) => generateSigner(ctx.caller, input)),
  importSigner: procedure
    .input(importSignerInput)
    .mutation(({ ctx, input }) => importSigner(ctx.caller, input)),
  revokeSigner: procedure
    .input(revokeSignerInput)
    .mutation(({ ctx, input }) => revokeSigner(ctx.caller, input)),
})
