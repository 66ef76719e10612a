import { setTimeout as sleep } from 'node:timers/promises'
import { Kind } from '@waggle/buzz'
import type { Role } from './fleet.ts'
import type { Random } from './random.ts'
import type { World } from './world.ts'

/** Resolves once its cause is over, or once it lies in wait for the next write or messages. */
type Fault = (world: World, random: Random) => Promise<unknown>

const briefly = (random: Random): number => random.between(300, 1500)
const pastTheLease = ({ leaseSeconds }: World, random: Random): number =>
  leaseSeconds * 1000 + random.between(600, 1200)

const kill =
  (role: Role): Fault =>
  ({ fleet }) =>
    fleet.kill(role)

const pause =
  (role: Role): Fault =>
  (world, random) =>
    world.fleet.pause(role, pastTheLease(world, random))

const switchedOn =
  (set: (world: World, isOn: boolean) => void): Fault =>
  async (world, random) => {
    set(world, true)
    await sleep(briefly(random))
    set(world, false)
  }

const relayOutage =
  (seconds: number): Fault =>
  async ({ relay: { faults } }, random) => {
    faults.goDown()
    faults.advanceClock(seconds)
    await sleep(briefly(random))
    faults.comeBack()
  }

export const FAULTS = {
  'kill-intake': kill('intake'),
  'kill-runner': kill('runner'),
  'kill-publisher': kill('publisher'),
  'pause-intake': pause('intake'),
  'pause-runner': pause('runner'),
  'pause-publisher': pause('publisher'),
  'kill-runners-mid-write': async ({ services, fleet }) =>
    services.once('write', () => fleet.killEvery('runner')),
  'drop-connector-answer': async ({ services }) =>
    services.once('write', (_, { socket }) => socket.destroy()),
  // SIGINT is a clean shutdown. After SIGQUIT the server recovers as from a crash.
  'restart-postgres': ({ postgres }, random) =>
    postgres.restart(random.pick(['SIGINT', 'SIGQUIT']), random.between(200, 2500)),
  'empty-redis': async ({ redis }) => redis?.empty(),
  'restart-redis': async ({ redis }, random) => redis?.restart('SIGKILL', briefly(random)),
  'restart-relay': relayOutage(0),
  'long-outage': relayOutage(20 * 60),
  'half-open-sockets': async (world, random) => {
    world.relay.faults.freeze()
    await sleep(pastTheLease(world, random))
    world.relay.faults.thaw()
  },
  'drop-live-frames': switchedOn(({ relay }, isOn) => relay.faults.dropLiveFrames(isOn)),
  'drop-sent-events': switchedOn(({ relay }, isOn) => relay.faults.swallowEvents(isOn)),
  'drop-acks': switchedOn(({ relay }, isOn) => relay.faults.dropAcks(isOn)),
  'duplicate-frames': switchedOn(({ relay }, isOn) => relay.faults.duplicateLiveFrames(isOn ? 3 : 1)),
  'reorder-frames': switchedOn(({ relay }, isOn) => relay.faults.reorderLiveFrames(isOn)),
  'fail-queries': switchedOn(({ relay }, isOn) => relay.faults.failQueries(isOn)),
  'rate-limit': async ({ relay }) => {
    let refusalsLeft = 5
    relay.faults.refuseEvents(({ kind }) =>
      kind === Kind.message && refusalsLeft-- > 0 ? 'rate-limited: too many concurrent requests' : null,
    )
  },
  'skew-worker-clocks': async ({ fleet }, random) => fleet.skewClocks(() => random.between(-3600, 3600)),
  'skew-relay-clock': async ({ relay }, random) => relay.faults.advanceClock(random.between(-20, 300)),
  'skew-author-clocks': switchedOn(({ crowd }, isOn) => {
    crowd.isSkewed = isOn
  }),
} satisfies Record<string, Fault>

export type FaultName = keyof typeof FAULTS
export const FAULT_NAMES = Object.keys(FAULTS) as FaultName[]

export const BACKENDS = ['redis', 'postgres'] as const
export type Backend = (typeof BACKENDS)[number]

/** Deals whole shuffled sets of the kinds, so that every kind comes once before any comes twice. */
export function dealFaults(
  random: Random,
  kinds: FaultName[],
  count: number,
  backends: readonly Backend[],
): { backend: Backend; faults: FaultName[] }[] {
  const fits = (name: FaultName, backend: Backend): boolean => backend === 'redis' || !name.endsWith('-redis')
  const usable = kinds.filter((name) => backends.some((backend) => fits(name, backend)))
  const sets = Array.from({ length: Math.ceil(count / (usable.length || 1)) }, () => random.shuffled(usable))
  const hands = backends.map((backend) => ({ backend, faults: [] as FaultName[] }))
  for (const name of sets.flat().slice(0, count)) {
    const [shortest] = hands
      .filter(({ backend }) => fits(name, backend))
      .sort((a, b) => a.faults.length - b.faults.length)
    shortest?.faults.push(name)
  }
  return hands
}
