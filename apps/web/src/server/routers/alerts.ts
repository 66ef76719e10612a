import { namedInput } from '@waggle/access'
import { listAlerts, removeAlert, setAlert, setAlertInput, testAlert } from '@waggle/bridge'
import { procedure, router } from '../trpc.ts'

export const alertsRouter = router({
  list: procedure.query(({ ctx }) => listAlerts(ctx.caller)),
  set: procedure.input(setAlertInput).mutation(({ ctx, input }) => setAlert(ctx.caller, input)),
  remove: procedure.input(namedInput).mutation(({ ctx, input }) => removeAlert(ctx.caller, input)),
  test: procedure.input(namedInput).mutation(({ ctx, input }) => testAlert(ctx.caller, input)),
})
