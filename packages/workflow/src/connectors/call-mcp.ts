import { setTimeout as sleep } from 'node:timers/promises'
import {
  Client,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Worker } from '@waggle/bridge'
import { parseJson } from '@waggle/core/json'
import { strictFetch } from '@waggle/core/network'
import { stdioConnectorCommand } from '../deployment/commands.ts'
import { authHeaders, type Call, type CallResult, isTurnedAway, MAX_RESULT_BYTES } from './call.ts'

/** JSON-RPC's "no such method" and "invalid parameters": the tool never ran. */
const NEVER_RAN = [-32_601, -32_602]
/** The official SDKs report this, which comes after the tool has run, in the same way as a refusal. */
const RAN_WITH_WRONG_OUTPUT = /Output validation error/
/** What the SDK allows a message on stdio. It reads one over HTTP without a limit. */
const MAX_MESSAGE_BYTES = 10 * 1024 * 1024
const GOODBYE_MS = 2000

export async function callMcp(worker: Worker, tenantId: string, call: Call): Promise<CallResult> {
  const { name, action, args, idempotencyKey, signal, manifest } = call
  const client = new Client({ name: 'waggle', version: '1' })
  const options = { signal, timeout: manifest.timeoutSeconds * 1000 }
  let isSent = false
  try {
    await client.connect(await transportFor(worker, tenantId, call), options)
    isSent = true
    const _meta = idempotencyKey ? { 'waggle/idempotencyKey': idempotencyKey } : undefined
    const result = await client.callTool({ name: action.tool ?? name, arguments: args, _meta }, options)
    const text = result.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')
    const whole =
      parseJson(result.structuredContent ? JSON.stringify(result.structuredContent) : text) ?? text
    const isTooLarge = Buffer.byteLength(JSON.stringify(whole)) > MAX_RESULT_BYTES
    const output = isTooLarge ? null : whole
    if (result.isError && RAN_WITH_WRONG_OUTPUT.test(text)) return { kind: 'unknown', error: output }
    if (result.isError) return { kind: 'failed', error: output, output }
    if (isTooLarge && action.access === 'read')
      return { kind: 'failed', error: `the result is over ${MAX_RESULT_BYTES} bytes` }
    return { kind: 'succeeded', output }
  } catch (error) {
    return { kind: !isSent || neverRan(error) ? 'failed' : 'unknown', error }
  } finally {
    await hangUp(client).catch(() => {})
  }
}

function neverRan(error: unknown): boolean {
  if (error instanceof SdkHttpError) return isTurnedAway(error.status)
  return (
    NEVER_RAN.includes((error as { code?: number }).code ?? 0) && !RAN_WITH_WRONG_OUTPUT.test(String(error))
  )
}

/** Closing alone would leave a session on the server for every call. */
async function hangUp(client: Client): Promise<void> {
  const { transport } = client
  if (transport instanceof StreamableHTTPClientTransport)
    await Promise.race([
      transport.terminateSession().catch(() => {}),
      sleep(GOODBYE_MS, null, { ref: false }),
    ])
  await client.close()
}

async function transportFor(
  { db, network, settings }: Worker,
  tenantId: string,
  call: Call,
): Promise<Transport> {
  const { transport } = call.manifest
  if (transport.type !== 'mcp-stdio') {
    return new StreamableHTTPClientTransport(new URL(transport.url), {
      fetch: strictFetch(network, MAX_MESSAGE_BYTES),
      requestInit: { headers: authHeaders(call) },
    })
  }
  const tenant = await db.prisma.tenant.findUniqueOrThrow({ where: { id: tenantId } })
  const command = stdioConnectorCommand(settings, tenant.name, transport.server)
  if (!command)
    throw new Error(`the deployment's configuration has no connector ${transport.server} for this tenant`)
  const { credentialEnv, env } = command
  return new StdioClientTransport({
    ...command,
    stderr: 'ignore',
    env: { ...env, ...(credentialEnv && call.secret && { [credentialEnv]: call.secret }) },
  })
}
