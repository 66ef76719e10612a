import { settingsSchema } from '@waggle/core/settings'
import { closest, distance } from 'fastest-levenshtein'

const MAX_SLIPS = 3

/** Only warnings: Kubernetes, for one, sets `WAGGLE_PORT` and others wherever a service is called `waggle`. */
export function unknownSettings(): string[] {
  const known = Object.keys(settingsSchema.shape)
  return Object.keys(process.env)
    .filter((name) => /^WAGGLE_/i.test(name) && !known.includes(name))
    .map((name) => {
      const meant = name.toUpperCase()
      const nearest = known.find((setting) => `WAGGLE_${setting}` === meant) ?? closest(meant, known)
      const isNear = meant.endsWith(nearest) || distance(meant, nearest) <= MAX_SLIPS
      return `${name} is not a setting, and is ignored.${isNear ? ` Did you mean ${nearest}?` : ''}`
    })
}
