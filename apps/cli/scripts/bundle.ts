// Everything is bundled, so the installed package has no dependencies and no install scripts.
import { execFileSync } from 'node:child_process'
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { bundleCommand } from './bundle-command.ts'
import { licenceNotices } from './licence-notices.ts'

const shared = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
} as const

rmSync('dist', { recursive: true, force: true })
await bundleCommand(shared)
// The migrator looks for them one folder above its own code, and the signing library beside its own.
cpSync('../../packages/db/migrations', 'dist/migrations', { recursive: true })
cpSync(new URL('secp256k1.wasm', import.meta.resolve('tiny-secp256k1')), 'dist/lib/secp256k1.wasm')

await build({ ...shared, entryPoints: ['src/client/index.ts'], outdir: 'dist/client' })
execFileSync('tsc', ['-p', 'tsconfig.client.json'], { stdio: 'inherit' })
for (const file of ['index.d.ts', 'procedures.d.ts'])
  cpSync(`dist/declarations/apps/cli/src/client/${file}`, `dist/client/${file}`)
rmSync('dist/declarations', { recursive: true })

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices('../..'))
