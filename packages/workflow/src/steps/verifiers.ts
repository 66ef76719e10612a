import type { RunContext } from '../engine/context.ts'
import { scoreAnswer } from '../models/judge.ts'
import type { DeliberateStep } from './deliberate.ts'

export type Verifier = DeliberateStep['verifiers'][number]

export interface Finding {
  verifier: Verifier['type']
  passed: boolean
  score: number
}

export interface Case {
  question: string
  /** Each lookup's result, by its step's id. */
  evidence: Record<string, unknown>
}

export const showEvidence = ({ evidence }: Case): string =>
  Object.entries(evidence)
    .map(([id, result]) => `[${id}] ${JSON.stringify(result)}`)
    .join('\n\n')

export async function verify(
  context: RunContext,
  key: string,
  verifier: Verifier,
  matter: Case,
  answer: string,
): Promise<Finding> {
  if (verifier.type === 'judge') {
    const { passed, score } = await scoreAnswer(context, key, verifier, {
      task: matter.question,
      evidence: showEvidence(matter),
      answer,
    })
    return { verifier: verifier.type, passed, score }
  }
  const passed =
    verifier.type === 'citations' ? citesOnlyEvidence(answer, matter) : quotesOnlyEvidence(answer, matter)
  return { verifier: verifier.type, passed, score: Number(passed) }
}

function citesOnlyEvidence(answer: string, { evidence }: Case): boolean {
  const cited = [...answer.matchAll(/\[(\w{2,}|[a-w]|\d)\](?!\()/g)].map(([, id = '']) => id)
  return cited.length > 0 && cited.every((id) => Object.hasOwn(evidence, id))
}

function quotesOnlyEvidence(answer: string, { evidence }: Case): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, ' ')
  const texts = (value: unknown): string[] =>
    typeof value === 'object' && value !== null ? Object.values(value).flatMap(texts) : [plain(String(value))]
  const sources = texts(evidence)
  const quotations = [...answer.matchAll(/["“]([^"“”]+)["”]/g)].map(([, quoted = '']) =>
    plain(quoted)
      .trim()
      .replace(/[.,;]$/, ''),
  )
  return quotations.every((quotation) => sources.some((source) => source.includes(quotation)))
}
