import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import {
  checkAcceptance,
  exampleOf,
  jsonSchemaOf,
  KINDS,
  METHODS,
  methodsOf,
  parseNodes,
  quotationsOf,
  ROLES,
  templateOf,
} from './index.ts'

describe.each(KINDS)('$id', (kind) => {
  const { nodes, evidence } = exampleOf(kind)
  const facts = new Map(evidence.map((item) => [item.id, item]))

  test('its example parses unchanged and quotes its evidence exactly', () => {
    expect(parseNodes(kind, nodes)).toEqual(nodes)
    const invented = quotationsOf(kind, nodes).filter(
      ({ text, evidence }) => !evidence.some((id) => facts.get(id).body.includes(text)),
    )
    expect(invented).toEqual([])
  })

  test.each(methodsOf(kind))('its example passes $id, and its template does not', (method) => {
    expect(checkAcceptance(method, nodes, facts)).toEqual([])
    expect(checkAcceptance(method, parseNodes(kind, templateOf(kind).nodes), facts)).not.toEqual([])
  })

  test('its template has the fields of its JSON Schema', () => {
    const { fields } = jsonSchemaOf(kind).items.properties
    expect(templateOf(kind).nodes.map((node) => Object.keys(node.fields))).toEqual(
      (fields.oneOf ?? fields.anyOf).map((type) => Object.keys(type.properties)),
    )
  })
})

test('the kinds include the 38 that users rely on, one to a file', () => {
  const ids =
    `affinity-cluster-set business-model-canvas change-plan co-design-plan concept-set decision-matrix
    design-brief ecosystem-map empathy-map evaluation-framework executive-report experience-audit hmw-set
    insight-set interview-guide journey-map knowledge-register kpi-tree maturity-assessment measurement-plan
    mental-model-map opportunity-matrix persona-set prototype-plan raci-matrix recovery-playbook research-plan
    review-veto-log roadmap service-blueprint service-profit-chain service-standard-set stakeholder-map
    story-map storyboard test-report value-proposition-canvas walkthrough-script`.split(/\s+/)
  const known = KINDS.map(({ id }) => id)
  expect(known).toEqual(expect.arrayContaining(ids))
  expect(readdirSync(new URL('kinds', import.meta.url)).sort()).toEqual(
    [...known, 'index'].map((id) => `${id}.ts`).sort(),
  )
})

test('there are at least 80 methods, some for every role, and none repeats another', () => {
  expect(new Set(METHODS.map(({ id }) => id)).size).toBe(METHODS.length)
  expect(METHODS.length).toBeGreaterThanOrEqual(80)
  expect(new Set(METHODS.map(({ role }) => role))).toEqual(new Set(ROLES))
  expect(new Set(METHODS.map(({ kind, rules }) => JSON.stringify([kind, rules]))).size).toBe(METHODS.length)
  const prose = METHODS.flatMap(({ purpose, steps, pitfalls }) => [purpose, ...steps, ...pitfalls])
  expect(new Set(prose).size).toBe(prose.length)
  expect(
    METHODS.filter(
      ({ steps, pitfalls, rules }) => steps.length < 4 || pitfalls.length < 2 || rules.length < 4,
    ),
  ).toEqual([])
})
