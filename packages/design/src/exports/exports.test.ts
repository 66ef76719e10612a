import { describe, expect, test } from 'vitest'
import { SAMPLE_FACTS, sampleArtifact, sampleRecords } from '../../../../tests/support/design-samples.ts'
import { kindOf } from '../practice/index.ts'
import { artifactCsv, artifactSvg, deckHtml, reportHtml } from './index.ts'

const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match)

test('CSV disarms formulas, in lists too, and keeps numbers as numbers', () => {
  const nodes = [
    { id: 'a', label: '=1+1', fields: { type: 'step', emotion: -2, pain: 'a;"b"\nc' }, evidence: [] },
  ]
  expect(artifactCsv({ kind: 'journey-map', nodes }, SAMPLE_FACTS).split('\r\n')).toEqual([
    '\uFEFF"id","type","label","stage","emotion","touchpoint","quote","pain","opportunity","moment","goal","backing","evidence"',
    `"a","step","'=1+1",,-2,,,"a;""b""\nc",,,,"No evidence",`,
    '',
  ])
  const personas = sampleArtifact(kindOf('persona-set'), { texts: ['@SUM(A1)'] })
  expect(artifactCsv(personas, SAMPLE_FACTS)).not.toMatch(/[^']@SUM/)
})

test('each row of a CSV says when the project is fictional', () => {
  const artifact = sampleArtifact(kindOf('journey-map'))
  const rows = artifactCsv(artifact, SAMPLE_FACTS, { fictional: true }).trimEnd().split('\r\n')
  expect(rows.map((row) => row.split(',').at(-1))).toEqual([
    '"notice"',
    ...artifact.nodes.map(() => '"Fictional project"'),
  ])
})

test('a standalone SVG has plain colours and its title, and says when it is fictional', () => {
  const svg = artifactSvg(sampleArtifact(kindOf('journey-map')), SAMPLE_FACTS, { fictional: true })
  expect(svg).not.toContain('var(')
  expect(svg).toMatch(/>Journey map: the first month .*Fictional project/)
})

describe.each([reportHtml, deckHtml].map((render) => [render.name, render]))('%s', (_, render) => {
  test('gives the same bytes whatever the order of the records', () => {
    const records = sampleRecords()
    const reversed = {
      ...records,
      artifacts: records.artifacts.toReversed(),
      evidence: records.evidence.toReversed(),
    }
    expect(render(reversed)).toBe(render(records))
  })

  test('links every claim to the evidence that it cites, and no link dangles', () => {
    const artifact = sampleArtifact(kindOf('insight-set'))
    const html = render({ ...sampleRecords(), artifacts: [artifact] })
    const entry = (id) => html.split(`id="${id}"`)[1].split('</article>')[0]
    for (const node of artifact.nodes) {
      const targets = matches(entry(`artifact-1-${node.id}`), /href="#(\w+)"/g).map(entry)
      expect(targets).toEqual(node.evidence.map((id) => expect.stringContaining(SAMPLE_FACTS.get(id).body)))
    }
    expect(html).not.toContain('clipboard')

    const whole = render(sampleRecords())
    const ids = matches(whole, / id="([^"]+)"/g)
    expect(new Set(ids).size).toBe(ids.length)
    expect(ids).toEqual(expect.arrayContaining([...new Set(matches(whole, /href="#?([^"]+)"/g))]))
  })

  test('never shows withdrawn evidence, and flags what cited it', () => {
    const records = sampleRecords()
    const evidence = records.evidence.map((item) => ({
      ...item,
      withdrawn: item.body.includes('my plywood'),
    }))
    expect(render(records)).toContain('my plywood')
    expect(render({ ...records, evidence })).not.toContain('my plywood')
    expect(render({ ...records, evidence })).toContain('Some evidence was withdrawn')
  })

  test('says when the project is fictional and when nothing is final', () => {
    const empty = { ...sampleRecords(), artifacts: [], receipts: [] }
    expect(render(empty)).toMatch(/Fictional project.*Nothing is final yet.*No phase gate/s)
    expect(render({ ...empty, project: { ...empty.project, fictional: false } })).not.toContain('Fictional')
  })

  test('keeps text as text', () => {
    const html = render(sampleRecords({ texts: ['"></title><img src=x>'] }))
    expect(html).toContain('&lt;img')
    expect(html).not.toContain('<img')
  })

  test('grows in step with the number of artifacts', () => {
    const artifact = sampleArtifact(kindOf('stakeholder-map'))
    const sizeAt = (length) =>
      render({
        ...sampleRecords(),
        artifacts: Array.from({ length }, (_, index) => ({ ...artifact, id: `map-${index}` })),
      }).length
    expect(sizeAt(1000) / sizeAt(100)).toBeCloseTo(10, 0)
  })
})
