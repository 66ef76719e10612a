import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
// As a namespace, so that the bundler can leave the rest of Zod out of what every command loads.
import * as z from 'zod'
import { assertNoProblems, parseOrRefuse } from './errors.ts'

const commaList = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean))
const webUrl = z.url({ protocol: /^https?$/ })

export const settingsSchema = z.object({
  WAGGLE_DATA: z
    .string()
    .transform((path) => resolve(path))
    .default(() => join(homedir(), '.waggle'))
    .describe(
      'The data folder: the local database, keys and restricted logs. The demo uses `demo` within it.',
    ),
  WAGGLE_KEYS: z
    .string()
    .transform((path) => resolve(path))
    .optional()
    .describe('The folder of key files. Default: `keys` in the data folder.'),
  WAGGLE_CONFIG: z
    .string()
    .transform((path) => resolve(path))
    .optional()
    .describe('The file of ACP agents and stdio connectors. Default: `waggle.yaml` in the data folder.'),
  DATABASE_URL: z
    .url({ protocol: /^postgres(ql)?$/ })
    .optional()
    .describe('An external PostgreSQL 15 or later. Without it Waggle starts its own.'),
  REDIS_URL: z
    .url({ protocol: /^rediss?$/ })
    .optional()
    .describe("Wakes workers through BullMQ on Redis. Without it they are woken by PostgreSQL's NOTIFY."),
  WAGGLE_POSTGRES_BIN: z.string().optional().describe('The folder that holds `postgres` and `initdb`.'),
  WAGGLE_HOST: z.string().default('127.0.0.1').describe('The address that the dashboard listens on.'),
  WAGGLE_PUBLIC_URL: webUrl
    .regex(/^https?:\/\/[^/?#]+\/?$/i, 'must have no path: Waggle needs a host name of its own')
    .optional()
    .describe('Where browsers reach the dashboard, when behind a proxy.'),
  WAGGLE_TRUSTED_PROXIES: commaList
    .pipe(z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must be an IP address or range')))
    .default(['127.0.0.0/8', '::1'])
    .describe('The addresses or ranges of reverse proxies whose `X-Forwarded-For` is believed.'),
  WAGGLE_API_CALLS_PER_MINUTE: z.coerce
    .number()
    .int()
    .positive()
    .default(6000)
    .describe(
      'What each web process takes from one person or agent. An HTTP intake may send ten times that.',
    ),
  NEXTAUTH_SECRET: z
    .string()
    .min(32, 'must be at least 32 characters')
    .optional()
    .describe(
      'Encrypts session cookies; 32 characters or more. Default: a generated file in the keys folder.',
    ),
  WAGGLE_OIDC_ISSUER: webUrl.optional().describe('An OpenID Connect provider to offer at sign-in.'),
  WAGGLE_OIDC_CLIENT_ID: z.string().optional().describe("Waggle's client id at that provider."),
  WAGGLE_OIDC_CLIENT_SECRET: z.string().optional().describe("Waggle's client secret at that provider."),
  WAGGLE_OIDC_NAME: z.string().default('single sign-on').describe("The provider's name on the sign-in page."),
  WAGGLE_ALLOW_HOSTS: commaList
    .refine((hosts) => !hosts.some((host) => /[/*]/.test(host)), 'takes hosts, not URLs, ranges or patterns')
    .default([])
    .describe(
      'Private or loopback hosts, as `host` or `host:port`, that relays, models, connectors and webhooks may be on.',
    ),
  WAGGLE_RETENTION_DAYS: z.coerce
    .number()
    .positive()
    .default(30)
    .describe('How long message and reply text is kept.'),
  WAGGLE_LEASE_SECONDS: z.coerce
    .number()
    .min(1)
    .max(300)
    .default(10)
    .describe('How long a silent worker keeps its work, and how long a relay may take over a ping.'),
  WAGGLE_RECONCILE_SECONDS: z.coerce
    .number()
    .min(0.2)
    .max(30)
    .default(20)
    .describe('How often channels are re-read for messages that the live subscription dropped; at most 30.'),
  WAGGLE_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .describe('The log level: `debug`, `info`, `warn`, `error` or `silent`.'),
  WAGGLE_METRICS_TOKEN: z
    .string()
    .min(32, 'must be at least 32 characters')
    .optional()
    .describe(
      'The bearer token that opens `/metrics` on the dashboard; 32 characters or more. Without it there are no metrics.',
    ),
  WAGGLE_URL: webUrl.optional().describe('Makes commands act on this server instead of the data folder.'),
  WAGGLE_API_KEY: z
    .string()
    .optional()
    .describe(
      'The API key that goes with `WAGGLE_URL`. Without that, who design commands act as on the data folder.',
    ),
})

export type Settings = z.output<typeof settingsSchema>

const OIDC_SETTINGS = ['WAGGLE_OIDC_ISSUER', 'WAGGLE_OIDC_CLIENT_ID', 'WAGGLE_OIDC_CLIENT_SECRET']

/** An empty variable counts as unset, as in Compose files and shell scripts. */
export function readSettings(env: Record<string, string | undefined> = process.env): Settings {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value))
  const summary = 'The environment has a wrong setting.'
  const missing = OIDC_SETTINGS.filter((name) => !given[name])
  if (missing.length < OIDC_SETTINGS.length) {
    assertNoProblems(
      summary,
      missing.map((field) => ({ field, message: 'is required for OIDC sign-in' })),
    )
  }
  return parseOrRefuse(settingsSchema, given, summary)
}

export const keysFolder = (settings: Settings): string =>
  settings.WAGGLE_KEYS ?? join(settings.WAGGLE_DATA, 'keys')

export const configurationFile = (settings: Settings): string =>
  settings.WAGGLE_CONFIG ?? join(settings.WAGGLE_DATA, 'waggle.yaml')

/** Text from before this moment is due to be purged. */
export const retentionCutOff = (settings: Settings): Date =>
  new Date(Date.now() - settings.WAGGLE_RETENTION_DAYS * 86_400_000)
