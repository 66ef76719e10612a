import { randomUUID } from 'node:crypto'
import { pipeline } from 'node:stream/promises'
import { evidenceIdOf } from '@waggle/design/practice'
import { from as copyFrom } from 'pg-copy-streams'
import { atMost, compare, type Measure, type Row, type Run } from '../measure.ts'
import { withScope } from '../scope.ts'
import { addArtifacts, ROWS_PER_ARTIFACT } from '../store/artifacts.ts'
import { type Answer, surveyAnswers, surveyFile, word } from '../store/corpus.ts'
import { type Product, startProduct } from '../store/product.ts'
import { againstBudget } from '../store/rows.ts'
import { type Action, medians, millisecondsOf } from '../store/timing.ts'

const SOURCE = 'survey'
const SEARCHES = {
  'a rare word': word(5000),
  'a common word': word(10),
  'the commonest word': word(1),
  'three words': `${word(2)} ${word(10)} ${word(30)}`,
  'a phrase': `"${word(5)} ${word(10)}"`,
}

interface Times {
  copy: number
  import: number
  searches: Record<string, number>
  wholeProject: Record<string, number>
}

/** Into the empty table, with all its indexes, and leaves it empty again. */
async function timeCopy({ host }: Product, answers: Answer[]): Promise<number> {
  const lines = answers.map(({ answer: body }) => {
    const id = evidenceIdOf({ source: SOURCE, kind: 'quote', body })
    return `copied\t${id}\t${SOURCE}\tquote\t${body}\t{}\thost\n`
  })
  const copy = copyFrom('COPY "Evidence" ("projectId", id, source, kind, body, tags, "createdBy") FROM STDIN')
  const client = await host.db.pool.connect()
  try {
    return await millisecondsOf(() => pipeline([lines.join('')], client.query(copy)))
  } finally {
    await client.query('TRUNCATE "Evidence"').finally(() => client.release())
  }
}

function timeProject(run: Run, rows: number): Promise<Times> {
  return withScope(async (defer) => {
    const product = await startProduct(defer)
    const { api, host } = product
    const { id: projectId } = await api.sd.project_create.mutate({ name: 'Survey', fictional: true })
    const answers = surveyAnswers(rows)
    const file = surveyFile(answers)
    const copy = await timeCopy(product, answers)
    const imported = await millisecondsOf(async () => {
      const { added } = await api.sd.evidence_import.mutate({ projectId, source: SOURCE, file })
      if (added !== rows) throw new Error(`${added} of ${rows} rows were imported.`)
    })
    await addArtifacts(host, projectId, rows / ROWS_PER_ARTIFACT)
    // What autovacuum does within a minute, done now so that it does not happen while the clock runs.
    await host.db.pool.query('VACUUM ANALYZE')

    const search =
      (query: string): Action =>
      async () => {
        const { total } = await api.sd.evidence_query.query({ projectId, query })
        if (total === 0 && !run.isQuick) throw new Error(`Nothing matches ${query}.`)
      }
    const searches = Object.entries(SEARCHES).map(([name, query]) => [`Search for ${name}`, search(query)])
    const times: Times = {
      copy,
      import: imported,
      searches: await medians(9, Object.fromEntries(searches)),
      wholeProject: await medians(3, {
        'Fact-check': async () => {
          const { ok, failures } = await api.sd.factcheck.query({ projectId })
          if (!ok) throw new Error(`The fact-check failed: ${JSON.stringify(failures[0])}`)
        },
        Canvas: () => api.canvas.render.query({ projectId, channel: 'survey', channelId: randomUUID() }),
        Report: () => api.sd.export_report.query({ projectId }),
      }),
    }
    run.note(`Evidence, ${rows} rows (ms)`, { ...times })
    return times
  })
}

export const evidence: Measure = {
  name: 'evidence',
  async take(run) {
    const rows = run.isQuick ? 10_000 : 100_000
    const tenth = await timeProject(run, rows / 10)
    const whole = await timeProject(run, rows)
    const rowsOf = (group: 'searches' | 'wholeProject', budgetMs: number): Row[] =>
      Object.entries(whole[group]).flatMap(([name, ms]) => [
        againstBudget(name, ms, budgetMs),
        compare({
          name: `${name}, growth`,
          waggle: ms,
          reference: tenth[group][name] ?? null,
          referenceName: 'in a tenth of the project',
          unit: 'ms',
          target: atMost(10),
        }),
      ])
    return [
      compare({
        name: 'Evidence import',
        waggle: whole.import,
        reference: whole.copy,
        referenceName: 'COPY',
        unit: 'ms',
        target: atMost(5),
      }),
      ...rowsOf('searches', 50),
      ...rowsOf('wholeProject', 1000),
    ]
  },
}
