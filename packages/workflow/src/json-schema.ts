import { createContext, Script } from 'node:vm'
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { LRUCache } from 'lru-cache'
import { RE2JS } from 're2js'

export type JsonSchema = Record<string, unknown>

const MAX_CHECK_MS = 1000

/** RE2 takes time in proportion to the text, whatever the pattern. Ajv tells patterns apart by their `toString`. */
function linearRegExp(pattern: string, flags: string): Pick<RegExp, 'test'> & { toString(): string } {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(new RegExp(pattern, flags)))
  return { test: (text) => compiled.test(text), toString: () => `/${pattern}/` }
}

const sandbox = createContext()
const callWork = new Script('work()')

/** Tenants share a process, and a short schema can still multiply work through `$ref`. Only `vm` can interrupt it. */
function inTime<Result>(work: () => Result): Result {
  return callWork.runInContext(Object.assign(sandbox, { work }), { timeout: MAX_CHECK_MS })
}

const OPTIONS = {
  strictTypes: false,
  strictTuples: false,
  logger: false,
  code: { regExp: Object.assign(linearRegExp, { code: linearRegExp.name }) },
} as const

// An instance each, so that one tenant's `$id` cannot clash with, or be reached from, another's schema.
const validators = new LRUCache<string, ValidateFunction>({
  max: 500,
  memoMethod: (json) => addFormats(new Ajv2020(OPTIONS)).compile(JSON.parse(json)),
})

/** Why this is not a usable JSON Schema, or null. */
export function schemaProblem(schema: JsonSchema): string | null {
  try {
    // An asynchronous validator returns a promise, which would read as a pass.
    return '$async' in validators.memo(JSON.stringify(schema)) ? 'must not be asynchronous' : null
  } catch (error) {
    return `is not a valid JSON Schema: ${(error as Error).message}`
  }
}

/** Why the value does not meet the schema, or null. */
export function valueProblem(schema: JsonSchema, value: unknown): string | null {
  const validate = validators.memo(JSON.stringify(schema))
  try {
    if (inTime(() => validate(value))) return null
  } catch (error) {
    return `the value could not be checked: ${(error as Error).message}`
  }
  return (validate.errors ?? [])
    .map(
      ({ instancePath, message, params }) =>
        `${instancePath || 'the value'} ${message} ${JSON.stringify(params)}`,
    )
    .join('; ')
}
