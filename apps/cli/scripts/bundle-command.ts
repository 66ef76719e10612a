import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, relative } from 'node:path'
import { toolCommands } from '@waggle/tools/commands'
import { type BuildOptions, build, type Plugin } from 'esbuild'

const OUT = 'dist/lib'

// esbuild cannot shake them out. Zod imports English by itself.
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: '' })),
}

/** Leaves out whatever is imported with `import()`, and adds it to `entryPoints` under the name that it is then given. */
const leavingLazyImports = (entryPoints: Map<string, string>): Plugin => ({
  name: 'leaving-lazy-imports',
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return
      const { path: file, external, errors } = await resolve(path, { resolveDir, kind: 'import-statement' })
      if (external || errors.length > 0) return
      const name = `${basename(file).split('.')[0]}-${hashOf([relative('.', file)]).slice(0, 8)}`
      entryPoints.set(name, file)
      return { path: `./${name}.js`, external: true }
    }),
})

const hashOf = (parts: (string | Buffer)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex')

/**
 * What every command loads is one small file, since a call to a running server needs nothing else. The rest is split,
 * so that a command loads only what it uses. A module can be in both, so the two must share no state or class.
 */
export async function bundleCommand(shared: BuildOptions): Promise<void> {
  const options: BuildOptions = {
    ...shared,
    outdir: OUT,
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    define: { BUILT_TOOL_COMMANDS: JSON.stringify(toolCommands()) },
  }
  const rest = new Map([['file-reader', 'src/file-reader.ts']])
  await build({
    ...options,
    entryPoints: ['src/main.ts'],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    plugins: [withoutZodLocales, leavingLazyImports(rest)],
  })
  await build({
    ...options,
    entryPoints: {
      ...Object.fromEntries(rest),
      'signature-thread': '../../packages/buzz/src/signature-thread.js',
    },
    splitting: true,
    plugins: [withoutZodLocales],
  })
  const files = readdirSync(OUT).sort()
  writeFileSync(`${OUT}/build-id`, hashOf(files.map((name) => readFileSync(`${OUT}/${name}`))))
}
