import { parseYamlOrJson } from '@waggle/core/documents'
import { assertNoProblems, type FieldProblem, fieldPath, parseOrRefuse } from '@waggle/core/errors'
import { secretProblems } from '@waggle/core/secrets'
import { armsOf, everyStep, typeOf, type Workflow, workflowSchema } from './schema.ts'
import type { Step } from './step-type.ts'
import { pathsRead, SCOPE_FIELDS } from './templates.ts'

export const INVALID_WORKFLOW = 'The workflow is not valid.'
const MAX_STEPS = 200

type Path = PropertyKey[]
type Report = (path: Path, message: string) => void

/** Everything that can be checked without the database. */
export function parseWorkflow(source: string): Workflow {
  const input = parseYamlOrJson(source)
  assertNoProblems(INVALID_WORKFLOW, secretProblems(input))
  const workflow = parseOrRefuse(workflowSchema, input, INVALID_WORKFLOW)

  const problems: FieldProblem[] = []
  const report: Report = (path, message) => problems.push({ field: fieldPath(path), message })
  const firstUse = new Map<string, Path>()
  for (const [step, path] of everyStep(workflow.steps)) {
    const earlier = firstUse.get(step.id)
    if (earlier) report([...path, 'id'], `repeats the id of ${fieldPath(earlier)}`)
    else firstUse.set(step.id, path)
    for (const [field, problem] of Object.entries(typeOf(step).problems?.(step) ?? {}))
      if (problem) report([...path, field], problem)
  }
  if (firstUse.size > MAX_STEPS) report(['steps'], `must be at most ${MAX_STEPS} in all`)
  const alwaysReplies = checkFlow(workflow.steps, ['steps'], new Map(), false, report)
  if (!alwaysReplies) report(['steps'], 'must end in a reply step, on every path')
  assertNoProblems(INVALID_WORKFLOW, problems)
  return workflow
}

/** Returns whether every path through the list replies. Adds its steps to `earlier`. */
function checkFlow(
  list: Step[],
  path: Path,
  earlier: Map<string, Step>,
  isInParallel: boolean,
  report: Report,
): boolean {
  let hasReplied = false
  for (const [index, step] of list.entries()) {
    const place = [...path, index]
    const { flow, templates } = typeOf(step)
    if (hasReplied) report(place, 'can never run: the run has replied by then')
    if (flow === 'replies' && isInParallel)
      report(place, 'cannot reply within a parallel step: a run has one reply')
    for (const [field, text] of stringsWithin(templates?.(step), place))
      checkTemplate(text, field, earlier, report)

    // Cases and parallel branches see what came before them, and not each other.
    const arms = armsOf(step).map(({ place: field, steps: inner }) => {
      const seen = new Map(earlier)
      return {
        seen,
        replies: checkFlow(
          inner,
          [...place, ...field],
          seen,
          isInParallel || flow === 'takes_every_arm',
          report,
        ),
      }
    })
    for (const { seen, replies } of arms)
      for (const [id, inner] of replies ? [] : seen) earlier.set(id, inner)
    earlier.set(step.id, step)
    hasReplied ||= flow === 'replies' || (flow === 'takes_one_arm' && arms.every(({ replies }) => replies))
  }
  return hasReplied
}

function stringsWithin(value: unknown, path: Path): [Path, string][] {
  if (typeof value === 'string') return [[path, value]]
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, item]) =>
    stringsWithin(item, [...path, Array.isArray(value) ? Number(key) : key]),
  )
}

function checkTemplate(text: string, place: Path, earlier: Map<string, Step>, report: Report): void {
  try {
    for (const [root, name, field] of pathsRead(text).map((path) => path.map(String))) {
      const known = root === 'steps' ? [...earlier.keys()] : SCOPE_FIELDS[root ?? '']
      const step = root === 'steps' ? earlier.get(name ?? '') : undefined
      if (!known)
        report(place, `reads ${root}; a template can read ${Object.keys(SCOPE_FIELDS).join(', ')} and steps`)
      else if (name && !known.includes(name))
        report(place, `reads ${root}.${name}; here ${root} has: ${known.join(', ') || 'nothing yet'}`)
      else if (step && field && !typeOf(step).results.includes(field)) {
        report(
          place,
          `reads steps.${name}.${field}; that step has: ${typeOf(step).results.join(', ') || 'no result'}`,
        )
      }
    }
  } catch (error) {
    report(place, `is not a valid template: ${(error as Error).message.split('\n')[0]}`)
  }
}
