import { setTimeout as sleep } from 'node:timers/promises'
import { chunk } from '@waggle/core/collections'
import { FAULTS, type FaultName } from './faults.ts'
import type { Random } from './random.ts'
import { until } from './until.ts'
import type { World } from './world.ts'

const FAULTS_PER_WAVE = 4
const WAVE_MS = 2000
const SLICES = 20
/** The longest that a wave waits for Waggle to recover from the one before. */
const RECOVERY_MS = 15_000
/** A run ends, and what is unanswered is lost, once nothing has arrived for this long. */
const PATIENCE_MS = 60_000

/** Waves of overlapping faults, each amid its share of the mentions. A wave waits until replies flow, so that it hits work. */
export async function storm(
  world: World,
  random: Random,
  mentions: number,
  faults: FaultName[],
  onWave: (names: FaultName[]) => void,
): Promise<void> {
  const { crowd } = world
  const waves = faults.length > 0 ? chunk(faults, FAULTS_PER_WAVE) : [[]]
  let posted = 0
  const postUpTo = (wavesDone: number): void => {
    for (; posted < Math.round((mentions * wavesDone) / waves.length); posted++) crowd.mention()
  }

  for (const [wave, names] of waves.entries()) {
    await until(() => crowd.waiting.size <= mentions / waves.length, RECOVERY_MS)
    postUpTo(wave + 1 / 4)
    const owed = crowd.waiting.size
    await until(() => crowd.waiting.size < Math.max(1, owed), RECOVERY_MS, 5)
    onWave(names)
    const striking = names.map(async (name, index) => {
      const own = random.fork(`${wave}/${index}`)
      await sleep(index * own.between(0, WAVE_MS / 2 / FAULTS_PER_WAVE))
      await FAULTS[name](world, own)
    })
    const talking = async (): Promise<void> => {
      for (let slice = SLICES / 4 + 1; slice <= SLICES; slice++) {
        postUpTo(wave + slice / SLICES)
        await sleep(WAVE_MS / SLICES)
      }
    }
    await Promise.all([...striking, talking()])
  }
}

/** Whether every channel has been read in full by a pass that began after now. */
export async function untilRead({ db }: World): Promise<boolean> {
  for (let pass = 0; pass < 2; pass++) {
    const OR = [{ lastPassAt: null }, { lastPassAt: { lt: new Date() } }]
    if (
      !(await until(async () => (await db.prisma.channel.count({ where: { OR } })) === 0, PATIENCE_MS, 100))
    )
      return false
  }
  return true
}

/** Whether Waggle came to rest, so that what is absent stays absent and nothing more can be doubled. */
export async function untilQuiet(world: World): Promise<boolean> {
  const { db, received, crowd } = world
  const isIdle = async (): Promise<boolean> => {
    const soon = new Date(Date.now() + PATIENCE_MS)
    const runs = await db.prisma.run.count({
      where: {
        OR: [{ state: { in: ['queued', 'running'] } }, { state: 'waiting', availableAt: { lt: soon } }],
      },
    })
    return (
      runs + (await db.prisma.outboxPart.count({ where: { state: 'pending' } })) === 0 && !crowd.isDeciding
    )
  }
  for (;;) {
    const { length } = received
    const hasNews = (): boolean => received.length > length
    if (!(await untilRead(world))) return false
    if (!(await until(async () => hasNews() || isIdle(), PATIENCE_MS, 100))) return false
    if (!hasNews()) return true
  }
}
