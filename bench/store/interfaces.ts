import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { createApiKey } from '@waggle/access'
import { TOOLS, type ToolName } from '@waggle/tools'
import { WAGGLE } from '../../tests/support/command.ts'
import type { Defer } from '../scope.ts'
import type { Product } from './product.ts'

export type Input = Record<string, unknown>
/** Any failure rejects. Of the answer, only an id is ever needed. */
export type Call = (tool: ToolName, input: Input) => Promise<{ id: string }>
export type Interface = 'API' | 'CLI' | 'MCP'

export interface Interfaces {
  tools: Record<Interface, Call>
  /** Runs `waggle` in a scratch folder, against the server unless `env` says otherwise, and gives what it printed. */
  waggle(args: string[], env?: Record<string, string>): Promise<string>
  /** Writes a file in that folder, and gives its name. */
  save(name: string, content: string | Uint8Array): string
}

export async function connectMcp(defer: Defer, transport: Transport): Promise<Call> {
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(transport)
  defer(() => client.close())
  return async (tool, input) => {
    const { isError, content } = await client.callTool({ name: `sd_${tool}`, arguments: input })
    const [{ text }] = content as [{ type: 'text'; text: string }]
    if (isError) throw new Error(text)
    return JSON.parse(text)
  }
}

export async function overHttp({ host, url }: Product): Promise<{ token: string; transport: Transport }> {
  const { token } = await createApiKey(host, { name: 'mcp', agent: 'bench' })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  return { token, transport: new StreamableHTTPClientTransport(new URL('/api/mcp', url), { requestInit }) }
}

export async function interfacesOf(defer: Defer, product: Product, cwd: string): Promise<Interfaces> {
  const save: Interfaces['save'] = (name, content) => {
    writeFileSync(join(cwd, name), content)
    return name
  }
  const server = { WAGGLE_URL: product.url, WAGGLE_API_KEY: product.key }
  const waggle: Interfaces['waggle'] = async (args, env = server) =>
    (await promisify(execFile)(process.execPath, [WAGGLE, ...args], { cwd, env, maxBuffer: 2 ** 28 })).stdout

  function flagsOf([name, value]: [string, unknown]): string[] {
    if (name === 'file') {
      const file = value as { name: string; base64: string }
      return ['--path', save(file.name, Buffer.from(file.base64, 'base64'))]
    }
    const values = [value].flat()
    return typeof values[0] === 'object'
      ? [`--${name}`, `@${save(`${name}.json`, JSON.stringify(value))}`]
      : values.flatMap((each) => [`--${name}`, `${each}`])
  }
  const procedures = product.api.sd as unknown as Record<
    ToolName,
    Record<'query' | 'mutate', (input: Input) => ReturnType<Call>>
  >
  const tools: Interfaces['tools'] = {
    API: (tool, input) => procedures[tool][TOOLS[tool].access === 'read' ? 'query' : 'mutate'](input),
    CLI: async (tool, input) =>
      JSON.parse(
        await waggle([tool.replaceAll('_', '-'), '--json', ...Object.entries(input).flatMap(flagsOf)]),
      ),
    MCP: await connectMcp(defer, (await overHttp(product)).transport),
  }
  return { tools, waggle, save }
}
