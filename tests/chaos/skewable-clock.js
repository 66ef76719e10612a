// Loaded into each worker ahead of Waggle. A message from the chaos run steps the wall clock, as a time service would.
const SystemDate = Date
let skewMs = 0
const now = () => SystemDate.now() + skewMs

globalThis.Date = new Proxy(SystemDate, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === 'now' ? now : target[name]),
})

process.on('message', ({ skewSeconds }) => {
  skewMs = skewSeconds * 1000
})
// A worker that fails to start must still exit.
process.channel.unref()
