import { getRestore, resumeAfterRestore, resumeInput } from '@waggle/bridge'
import { procedure, router } from '../trpc.ts'

export const restoreRouter = router({
  get: procedure.query(({ ctx }) => getRestore(ctx.caller)),
  resume: procedure.input(resumeInput).mutation(({ ctx, input }) => resumeAfterRestore(ctx.caller, input)),
})
