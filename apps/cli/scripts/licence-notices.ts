import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

type Lockfile = { packages: Record<string, { version?: string; license?: string; dev?: true; link?: true }> }

/** The licence of every library that the bundles can hold code from. */
export function licenceNotices(root: string): string {
  const { packages }: Lockfile = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  return Object.entries(packages)
    .filter(([path, { dev, link }]) => path.includes('node_modules/') && !dev && !link)
    .filter(([path]) => existsSync(join(root, path)))
    .flatMap(([path, { version, license = 'see below' }]) => [
      `==== ${path.split('node_modules/').at(-1)} ${version} (${license})`,
      ...readdirSync(join(root, path), { withFileTypes: true })
        .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
        .map(({ name }) => readFileSync(join(root, path, name), 'utf8')),
    ])
    .join('\n\n')
}
