import { existsSync, readFileSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { DEFAULT_NAME } from '@waggle/access'
import { parseYamlOrJson } from '@waggle/core/documents'
import { isRefusal, parseOrRefuse, Refusal } from '@waggle/core/errors'
import { nameSchema } from '@waggle/core/names'
import { configurationFile, type Settings } from '@waggle/core/settings'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'

const VARIABLE_NAME = /^[A-Za-z_]\w*$/
const WITHHELD_NAME = /^(DATABASE_URL$|REDIS_URL$|PGPASSWORD$|(WAGGLE|NEXTAUTH|BUZZ|NOSTR)_)/i

const variableName = z
  .string()
  .regex(VARIABLE_NAME, 'must be the name of an environment variable')
  .refine((name) => !WITHHELD_NAME.test(name), "is one of Waggle's or Buzz's own, which no command is given")

/** YAML reads `1` and `true` as a number and a boolean, but a process takes only text. */
const word = z
  .union([z.string(), z.number(), z.boolean()], 'must be text')
  .transform(String)
  .refine((text) => !text.includes('\0'), 'must be plain text')

/** A record whose bad keys are reported with the key's own message. */
const recordOf = <Value extends z.ZodType>(key: z.ZodString, value: Value): z.ZodRecord<z.ZodString, Value> =>
  z.record(key, value, {
    error: (issue) => (issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined),
  })

const commandSchema = z.strictObject({
  command: z
    .string()
    .min(1, 'must not be empty')
    .refine(
      (command) => isAbsolute(command) || !/[\s/]/.test(command),
      "must be an absolute path or a program's name, with its arguments in `args`",
    ),
  args: z.array(word).default([]),
  env: recordOf(variableName, word).default({}),
  passEnv: z.array(variableName).default([]),
  tenants: z.array(nameSchema).default([DEFAULT_NAME]),
})

const connectorSchema = commandSchema.extend({
  cwd: z.string().refine(isAbsolute, 'must be an absolute path').default('/'),
  credentialEnv: variableName.optional(),
})

const agentSchema = commandSchema
  .extend({
    allow: z.array(z.enum(['read', 'edit', 'fetch', 'shell'])).default([]),
    user: word.optional(),
    mode: z.string().optional(),
    idleSeconds: z.number().positive().max(3600).default(300),
    maxAtOnce: z.int().min(1).max(100).default(4),
    reuse: z.boolean().default(true),
  })
  .refine(({ allow, user }) => !allow.includes('shell') || user, {
    path: ['allow'],
    message: "can hold `shell` only together with `user`: as Waggle's own user, a shell could read its keys",
  })

const configurationSchema = z.strictObject({
  agents: recordOf(nameSchema, agentSchema).nullish(),
  connectors: recordOf(nameSchema, connectorSchema).nullish(),
})

export type Configuration = z.output<typeof configurationSchema>
export type ConfiguredCommand = z.output<typeof commandSchema>
export type ConfiguredAgent = z.output<typeof agentSchema>
export type AgentRight = ConfiguredAgent['allow'][number]

const parsed = new LRUCache<string, Configuration>({
  max: 4,
  memoMethod: (text) =>
    parseOrRefuse(configurationSchema, parseYamlOrJson(text) ?? {}, 'The configuration is not valid.'),
})

/** Reads the file afresh, so that a change needs no restart. With no file there are no commands. */
export function readConfiguration(settings: Settings): Configuration {
  const file = configurationFile(settings)
  if (!existsSync(file)) return {}
  try {
    return parsed.memo(readFileSync(file, 'utf8'))
  } catch (error) {
    throw isRefusal(error) ? new Refusal(error.code, `${file}: ${error.message}`) : error
  }
}
