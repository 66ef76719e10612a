// Everything is bundled, so the installed package has no dependencies and no install scripts.
import { execFileSync } from 'node:child_process'
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { toolCommands } from '@waggle/tools/commands'
import { build, type Plugin } from 'esbuild'
import { licenceNotices } from './licence-notices.ts'

const shared = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
} as const

// esbuild cannot shake them out, and they are a third of what every command loads. Zod imports English by itself.
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: '' })),
}

rmSync('dist', { recursive: true, force: true })
await build({
  ...shared,
  entryPoints: ['src/main.ts', 'src/file-reader.ts'],
  outdir: 'dist/lib',
  // Each command loads only what it uses.
  splitting: true,
  plugins: [withoutZodLocales],
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  define: { BUILT_TOOL_COMMANDS: JSON.stringify(toolCommands()) },
})
// The migrator looks for them one folder above its own code, and the signing library beside its own.
cpSync('../../packages/db/migrations', 'dist/migrations', { recursive: true })
cpSync(new URL('secp256k1.wasm', import.meta.resolve('tiny-secp256k1')), 'dist/lib/secp256k1.wasm')

await build({ ...shared, entryPoints: ['src/client/index.ts'], outdir: 'dist/client' })
execFileSync('tsc', ['-p', 'tsconfig.client.json'], { stdio: 'inherit' })
for (const file of ['index.d.ts', 'procedures.d.ts'])
  cpSync(`dist/declarations/apps/cli/src/client/${file}`, `dist/client/${file}`)
rmSync('dist/declarations', { recursive: true })

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices('../..'))
