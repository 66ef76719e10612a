import { createSigner, generateSecretKey } from '@waggle/buzz'
import { advanceEngagement, engagementInput } from '@waggle/team'
import { startTestRelay } from '@waggle/test-relay'
import { agentTools } from '@waggle/tools'
import { startWorker } from '@waggle/worker'
import { onTestFinished } from 'vitest'
import { createStore } from '../support/store.ts'

/** A stand-in community with a lead and two advisers, and an empty store. No worker runs until `start` is called. */
export async function createCommunity({ requireMembership = false, env } = {}) {
  const store = await createStore(env)
  const relay = await startTestRelay({ quotas: 'lifted', requireMembership })
  onTestFinished(() => relay.close())
  const leadKey = generateSecretKey()
  const [lead, ben, cleo] = [createSigner(leadKey), createSigner(), createSigner()]
  relay.admit(lead.pubkey, 'admin')
  const input = engagementInput.parse({
    name: 'makerspace',
    relay: relay.url,
    fictional: true,
    lead: { subject: 'ada', pubkey: lead.pubkey },
    advisers: [
      { subject: 'ben', pubkey: ben.pubkey },
      { subject: 'cleo', pubkey: cleo.pubkey },
    ],
  })
  return {
    ...store,
    relay,
    lead,
    leadKey,
    ben,
    input,
    async start(roles = ['intake']) {
      const worker = await startWorker(store.settings, store.env.DATABASE_URL, roles)
      onTestFinished(() => worker.stop())
    },
    advance: (changes = {}, admission = {}, caller = store.host) =>
      advanceEngagement(caller, { ...input, ...changes }, agentTools(), admission),
  }
}
