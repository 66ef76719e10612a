import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createSigner } from '@waggle/buzz'
import { parseYamlOrJson } from '@waggle/core/documents'
import { readSettings, settingsSchema } from '@waggle/core/settings'
import { kindOf, parseNodes } from '@waggle/design/practice'
import { auditFile } from '@waggle/team/identity-files'
import Slugger from 'github-slugger'
import { expect, test } from 'vitest'
import { REFERENCE_FOLDER, referencePages } from '../../apps/cli/scripts/reference/pages.ts'
import { parseMapping } from '../../packages/bridge/src/mappings/parse-mapping.ts'
import { parseManifest } from '../../packages/workflow/src/connectors/manifest.ts'
import { parseWorkflow } from '../../packages/workflow/src/definition/parse-workflow.ts'
import { readConfiguration } from '../../packages/workflow/src/deployment/configuration.ts'
import { scratchFolder } from '../support/folders.ts'
import { nodesWhere, PAGES, ROOT, textOf } from './manual.ts'

const blocks = nodesWhere(({ type }) => type === 'code')

function parseConfiguration(text) {
  const WAGGLE_CONFIG = join(scratchFolder(), 'waggle.yaml')
  writeFileSync(WAGGLE_CONFIG, text)
  return readConfiguration(readSettings({ WAGGLE_CONFIG }))
}

/** By the first of these keys that the document has. A list has `0`. */
const PARSERS = {
  community: parseMapping,
  transport: parseManifest,
  steps: parseWorkflow,
  definitions: auditFile,
  agents: parseConfiguration,
  0: (text) => parseNodes(kindOf('insight-set'), parseYamlOrJson(text)),
  // Prometheus's file.
  scrape_configs: parseYamlOrJson,
}

const filled = (text) =>
  text
    .replace(
      /\b(AGENT_KEY|YOUR_KEY|COLLEAGUE_KEY|EVIDENCE_ID)\b|npub1…|<hex or npub>/g,
      () => createSigner().pubkey,
    )
    .replaceAll('CHANNEL_ID', crypto.randomUUID())

test('the reference is current; if not, run `npm run reference`', () => {
  for (const [name, text] of Object.entries(referencePages()))
    expect(readFileSync(new URL(name, REFERENCE_FOLDER), 'utf8')).toBe(text)
})

test('each block names its language, so none escapes its check', () => {
  expect(blocks.filter(({ lang }) => !lang).map(({ place }) => place)).toEqual([])
})

test.each(blocks.filter(({ lang }) => lang === 'yaml'))(
  'Waggle takes the YAML at $place',
  async ({ value }) => {
    const text = filled(value)
    const document = parseYamlOrJson(text)
    const key = Object.keys(PARSERS).find((name) => name in document)
    expect(await PARSERS[key](text)).toBeTruthy()
  },
)

test('links lead to files and headings that exist', () => {
  function anchorsOf(page) {
    const slugger = new Slugger()
    return PAGES.get(page).flatMap((node) => (node.type === 'heading' ? [slugger.slug(textOf(node))] : []))
  }
  const links = nodesWhere(({ url }) => url !== undefined && !URL.canParse(url))
  const broken = links.filter(({ page, url }) => {
    const [file, anchor] = url.split('#')
    const target = file ? join(dirname(page), file) : page
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(({ place, url }) => `${place}: ${url}`)).toEqual([])

  const listed = links.filter(({ page }) => page === 'README.md').map(({ url }) => url)
  expect([...PAGES.keys()].filter((page) => page.startsWith('docs') && !listed.includes(page))).toEqual([])
})

test('the settings that the manual names exist', () => {
  const named = nodesWhere(({ value }) => value).flatMap(
    ({ value }) => value.match(/\bWAGGLE_\w*[A-Z]\b/g) ?? [],
  )
  expect(Object.keys(settingsSchema.shape)).toEqual(expect.arrayContaining([...new Set(named)]))
})
