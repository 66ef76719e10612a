export const isSupervised = process.send !== undefined

/** Resolves on Ctrl-C or SIGTERM, or when the supervisor that started this process has gone. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => resolve())
    if (isSupervised && !process.connected) resolve()
  })
}

/** Tells the supervisor, if there is one. */
export function announceReady(): void {
  if (process.connected) process.send?.('ready')
}
