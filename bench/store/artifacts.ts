import type { Caller } from '@waggle/access'
import { addEvidence, addEvidenceInput } from '@waggle/design'
import { defaultMethodOf, exampleOf, KINDS, parseNodes } from '@waggle/design/practice'
import { revisionDigest } from '../../packages/design/src/artifacts/records.ts'

export const ROWS_PER_ARTIFACT = 100

/**
 * Final, reviewed artifacts `artifact-0` onwards: each kind's example by turns. A node that cites anything also cites
 * one more piece of the project's evidence, so that what is cited grows with the project.
 */
export async function addArtifacts(host: Caller, projectId: string, count: number): Promise<void> {
  const { prisma, pool } = host.db
  const examples = KINDS.map((kind) => ({ kind, example: exampleOf(kind) }))
  const cited = new Map(examples.flatMap(({ example }) => example.evidence).map((item) => [item.id, item]))
  for (const { source, kind, body, participants = [] } of cited.values())
    for (const speaker of participants.length > 0 ? participants : [undefined])
      await addEvidence(host, addEvidenceInput.parse({ projectId, source, kind, body, speaker }))
  const others = await prisma.evidence.findMany({
    where: { projectId, id: { notIn: [...cited.keys()] } },
    select: { id: true },
  })

  const made = Array.from({ length: count }, (_, index) => {
    const { kind, example } = examples[index % examples.length] as (typeof examples)[number]
    const nodes = parseNodes(kind, example.nodes).map((node) => {
      const other = node.evidence.length > 0 && others.pop()
      return { ...node, evidence: other ? [...node.evidence, other.id] : node.evidence }
    })
    const content = { title: `${kind.name} ${index}`, methodId: defaultMethodOf(kind).id, nodes }
    return { key: { projectId, artifactId: `artifact-${index}`, revision: 1 }, kind: kind.id, content }
  })
  await prisma.artifact.createMany({
    data: made.map(({ key: { artifactId, ...key }, kind }) => ({
      ...key,
      id: artifactId,
      kind,
      status: 'final',
      reviewState: 'passed',
    })),
  })
  await prisma.revision.createMany({
    data: made.map(({ key, kind, content }) => ({
      ...key,
      ...content,
      nodeCount: content.nodes.length,
      citedNodes: content.nodes.filter(({ evidence }) => evidence.length > 0).length,
      failures: [],
      digest: revisionDigest(kind, content),
      author: 'agent:author',
      phase: 'discover',
    })),
  })
  const rows = [{ type: 'check', finding: 'It holds.', evidence: [...cited.keys()].slice(0, 1) }]
  await prisma.review.createMany({
    data: made.map(({ key }) => ({ ...key, verdict: 'pass', reviewer: 'agent:critic', rows })),
  })
  await pool.query(
    `INSERT INTO "Citation" ("projectId", "artifactId", "nodeId", "evidenceId")
    SELECT $1, "artifactId", node->>'id', jsonb_array_elements_text(node->'evidence')
    FROM "Revision", jsonb_array_elements(nodes) node WHERE "projectId" = $1`,
    [projectId],
  )
}
