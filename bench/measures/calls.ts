import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Transport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { WAGGLE } from '../../tests/support/command.ts'
import { atMost, compare, type Measure, type Row, type Run } from '../measure.ts'
import { type Defer, withScope } from '../scope.ts'
import { surveyAnswers, surveyFile, word } from '../store/corpus.ts'
import { connectMcp, overHttp } from '../store/interfaces.ts'
import { type Product, startProduct } from '../store/product.ts'
import { againstBudget } from '../store/rows.ts'
import { type Action, medians } from '../store/timing.ts'

const QUERY = word(300)

async function commandRows(run: Run, { folder, url, key }: Product, projectId: string): Promise<Row[]> {
  const node =
    (env: Record<string, string>, ...args: string[]): Action =>
    () =>
      promisify(execFile)(process.execPath, args, { env })
  const search = [WAGGLE, 'evidence-query', '--projectId', projectId, '--query', QUERY]
  const { empty, ...calls } = await medians(run.isQuick ? 5 : 15, {
    empty: node({}, '--eval', ''),
    'CLI search, with WAGGLE_URL': node({ WAGGLE_URL: url, WAGGLE_API_KEY: key }, ...search),
    'CLI search, on the data folder': node({ WAGGLE_DATA: folder }, ...search),
    'CLI status, on the data folder': node({ WAGGLE_DATA: folder }, WAGGLE, 'status'),
  })
  return Object.entries(calls).map(([name, waggle]) =>
    compare({
      name,
      waggle,
      reference: empty,
      referenceName: 'empty Node start',
      unit: 'ms',
      target: atMost(5),
    }),
  )
}

async function mcpRows(run: Run, defer: Defer, product: Product, projectId: string): Promise<Row[]> {
  const { folder, url } = product
  const { token, transport: http } = await overHttp(product)
  async function searchOver(transport: Transport): Promise<Action> {
    const call = await connectMcp(defer, transport)
    return () => call('evidence_query', { projectId, query: QUERY })
  }
  const overStdio = (env: Record<string, string>): Promise<Action> =>
    searchOver(new StdioClientTransport({ command: process.execPath, args: [WAGGLE, 'mcp'], env }))
  const times = await medians(run.isQuick ? 50 : 200, {
    'MCP search over stdio, on the data folder': await overStdio({ WAGGLE_DATA: folder }),
    'MCP search over stdio, with WAGGLE_URL': await overStdio({ WAGGLE_URL: url, WAGGLE_API_KEY: token }),
    'MCP search over HTTP': await searchOver(http),
  })
  return Object.entries(times).map(([name, ms]) => againstBudget(name, ms, 10))
}

export const calls: Measure = {
  name: 'calls',
  take: (run) =>
    withScope(async (defer) => {
      const product = await startProduct(defer)
      const { sd } = product.api
      const { id: projectId } = await sd.project_create.mutate({ name: 'Survey', fictional: true })
      await sd.evidence_import.mutate({ projectId, source: 'survey', file: surveyFile(surveyAnswers(1000)) })
      return [
        ...(await commandRows(run, product, projectId)),
        ...(await mcpRows(run, defer, product, projectId)),
      ]
    }),
}
