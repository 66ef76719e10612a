import { homedir } from 'node:os'
import { settingsSchema } from '@waggle/core/settings'
import { KINDS, methodsOf } from '@waggle/design/practice'
import { commandsPage, toolsPage } from './commands.ts'
import { code, page, table } from './markdown.ts'

export const REFERENCE_FOLDER = new URL('../../../../docs/reference/', import.meta.url)

function settingsPage(): string {
  const rows = Object.entries(settingsSchema.shape).map(([name, schema]) => {
    const fallback = String(schema.parse(undefined) ?? '')
    const shown = name === 'WAGGLE_DATA' ? fallback.replace(homedir().replace(/\/$/, ''), '~') : fallback
    return [code(name), shown && code(shown), schema.description ?? '']
  })
  return page('Settings', [
    "Settings are environment variables. A wrong value stops the command, with the variable's name. A `WAGGLE_` variable that is no\nsetting gets a warning, with the nearest name. An empty variable counts as unset. Lists take commas.",
    table(['Variable', 'Default', 'Meaning'], rows),
  ])
}

const kindsPage = (): string =>
  page('Kinds and methods', [
    "The first method of each kind is its default. `waggle template-get` shows a kind's fields, and `waggle method-get` a method's\nsteps and [rules](../design-store.md#acceptance-rules).",
    table(
      ['Kind', 'What it is', 'Methods'],
      KINDS.map((kind) => [
        code(kind.id),
        kind.purpose,
        methodsOf(kind)
          .map(({ id }) => code(id))
          .join(', '),
      ]),
    ),
  ])

/** Each page's text, by its file's name. */
export const referencePages = (): Record<string, string> => ({
  'commands.md': commandsPage(),
  'tools.md': toolsPage(),
  'settings.md': settingsPage(),
  'kinds.md': kindsPage(),
})
