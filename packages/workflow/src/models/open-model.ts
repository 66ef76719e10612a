import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAI } from '@ai-sdk/openai'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { LanguageModelV3 } from '@ai-sdk/provider'
import { openCredential } from '@waggle/access'
import type { Worker } from '@waggle/bridge'
import { batched } from '@waggle/db/batched'
import { prepared } from '@waggle/db/prepared'
import { LRUCache } from 'lru-cache'
import type { MODEL_PROVIDERS } from './catalogue.ts'
import { providerFetch } from './provider-fetch.ts'

export interface OpenModel {
  model: LanguageModelV3
  /** To be kept out of whatever is logged or published. */
  secrets: string[]
  timeoutSeconds: number
  /** Unless told otherwise, OpenAI's Responses API makes every optional argument of a tool required. */
  strict: false | undefined
}

interface ModelRow {
  provider: (typeof MODEL_PROVIDERS)[number]
  modelId: string
  baseUrl: string | null
  timeoutSeconds: number
  sealed: string | null
}

const selectModels = prepared<[wanted: string], { row: ModelRow | null }>(`
  SELECT (SELECT to_json(found) FROM (
    SELECT m.provider, m."modelId", m."baseUrl", m."timeoutSeconds", k.sealed FROM "LanguageModel" m
    LEFT JOIN "Credential" k ON (k."tenantId", k.provider, k.name) = (m."tenantId", 'model', m.name)
    WHERE m."tenantId" = w."tenantId" AND m.name = w.name) found) AS row
  FROM ROWS FROM (json_to_recordset($1::json) AS ("tenantId" uuid, name text)) WITH ORDINALITY w ORDER BY ordinality`)

const selectModel = batched((db, wanted: readonly { tenantId: string; name: string }[]) =>
  selectModels(db, JSON.stringify(wanted)),
)

/** Making a client compiles its schemas, which costs more than a call. An edited model is another row, and so another entry. */
const clients = new LRUCache<string, OpenModel>({ max: 200 })

export async function openModel(worker: Worker, tenantId: string, name: string): Promise<OpenModel | null> {
  const { row } = await selectModel(worker.db, { tenantId, name })
  if (!row) return null
  const key = worker.processId + JSON.stringify(row)
  const client = clients.get(key) ?? clientFor(worker, row)
  clients.set(key, client)
  return client
}

function clientFor({ keyring, network }: Worker, row: ModelRow): OpenModel {
  // Key and address are always given: the providers would otherwise take the host's, from its environment.
  const apiKey = row.sealed ? openCredential(keyring, { provider: 'model', sealed: row.sealed }) : ''
  const fetch = providerFetch(network)
  const options = (defaultUrl = ''): { apiKey: string; baseURL: string; fetch: typeof fetch } => ({
    apiKey,
    fetch,
    baseURL: row.baseUrl ?? defaultUrl,
  })
  const providers = {
    anthropic: () => createAnthropic(options('https://api.anthropic.com/v1')),
    openai: () => createOpenAI(options('https://api.openai.com/v1')),
    'openai-compatible': () => createOpenAICompatible({ name: 'compatible', ...options() }),
  }
  return {
    model: providers[row.provider]()(row.modelId),
    secrets: [apiKey],
    timeoutSeconds: row.timeoutSeconds,
    strict: row.provider === 'openai' ? false : undefined,
  }
}
