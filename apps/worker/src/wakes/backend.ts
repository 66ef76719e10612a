/** Carries wakes between processes. It may lose any of them. */
export interface WakeBackend {
  send(queueName: string): Promise<unknown>
  listen(queueName: string, onWake: () => void): void
  /** Removes whatever is kept for a queue. */
  discard?(queueName: string): Promise<void>
  close(): Promise<void>
}
