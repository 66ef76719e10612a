import type { Measure } from '../measure.ts'
import { PAIRINGS } from '../pipeline/peers.ts'
import { burst } from './burst.ts'
import { calls } from './calls.ts'
import { catchUpAfterDowntime } from './catch-up.ts'
import { crowded } from './crowded.ts'
import { dashboard } from './dashboard.ts'
import { evidence } from './evidence.ts'
import { features } from './features.ts'
import { followUps } from './follow-ups.ts'
import { idle } from './idle.ts'
import { memory } from './memory.ts'
import { ping } from './ping.ts'
import { quota } from './quota.ts'
import { soak } from './soak.ts'

/** In the order of the report. */
export const MEASURES: Measure[] = [
  ...PAIRINGS.map(idle),
  ...PAIRINGS.map(burst),
  ping('PostgreSQL'),
  ping('Redis'),
  followUps,
  catchUpAfterDowntime,
  quota,
  crowded,
  dashboard,
  evidence,
  calls,
  features,
  memory,
  soak,
]
