// Makes Next's standalone output complete, and fit to be packed and run on any machine.
import * as fs from 'node:fs'
import { join, resolve } from 'node:path'

const STANDALONE = '.next/standalone'
const APP = join(STANDALONE, 'apps/web')
/** Traced but never loaded. The image libraries are also the only native code. */
const UNUSED = [
  'apps/web/src',
  'node_modules/@img',
  'node_modules/sharp',
  'node_modules/next/dist/server/capsize-font-metrics.json',
]

// Next leaves these out, expecting a CDN to serve them.
fs.cpSync('.next/static', join(APP, '.next/static'), { recursive: true })
for (const path of UNUSED) fs.rmSync(join(STANDALONE, path), { recursive: true, force: true })

for (const entry of fs.readdirSync(APP, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name)
  if (entry.name.endsWith('.nft.json')) fs.rmSync(path)
  if (!entry.isSymbolicLink()) continue
  // Next loads external packages through links, which an npm package cannot hold.
  const target = fs.realpathSync(path)
  fs.rmSync(path)
  fs.renameSync(target, path)
}

// The copies of the configuration name the folder of the build, which only the build needs.
for (const file of ['server.js', '.next/required-server-files.json'].map((name) => join(APP, name)))
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(`"${resolve('../..')}`, '"/waggle'))
