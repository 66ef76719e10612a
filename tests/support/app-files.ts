import { readdirSync } from 'node:fs'

const APP_FOLDER = new URL('../../apps/web/src/app/', import.meta.url)

/** Each `page` and `route` with its path's pattern, read from the folders that Next serves. */
export const appFiles = (): { file: URL; path: string; kind: string }[] =>
  readdirSync(APP_FOLDER, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const [, folder = '', kind] = /^(.*?)\/?\b(page|route)\.[jt]sx?$/.exec(name) ?? []
    return kind
      ? { file: new URL(name, APP_FOLDER), path: `/${folder.replace(/\([^)]*\)\/?/g, '')}`, kind }
      : []
  })
