'use client'
import type { ArtifactNode } from '@waggle/design/practice'
import { Check, X } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { type ReactNode, useState } from 'react'
import { api } from '@/client/api.ts'
import { ArtifactDiagram } from '@/components/design/artifact-diagram.tsx'
import { Differences } from '@/components/design/differences.tsx'
import type { Artifact } from '@/components/design/looks.ts'
import { artifactPath } from '@/components/design/paths.ts'
import { useProject } from '@/components/design/project.ts'
import { ReviewRows } from '@/components/design/review-chain.tsx'
import { useArtifact } from '@/components/design/use-artifact.ts'
import { useFacts } from '@/components/design/use-facts.ts'
import { useKept } from '@/components/design/use-kept.ts'
import { Detail } from '@/components/operations/detail.tsx'
import { useViewer } from '@/components/shell/viewer.tsx'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { GroupProblem } from '@/components/ui/fields.tsx'
import { Form, FormFailure, SubmitButton } from '@/components/ui/form.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { useToast } from '@/components/ui/toast.tsx'
import { type Row, RowFields } from './row-fields.tsx'

const MOST_CITED_IN_A_ROW = 50

export function ReviewArtifact(): ReactNode {
  return <Detail query={useArtifact()}>{(artifact) => <Reviewing artifact={artifact} />}</Detail>
}

function whyNoPass({ author, reviewState, flagged, next }: Artifact, reviewer?: string): string | null {
  if (author === reviewer)
    return 'You wrote this revision, so someone else must pass it. Add a team lead as a member under Settings, or ask an administrator. You can still veto it.'
  return flagged || reviewState === 'vetoed' || reviewState === 'not_ready' ? next : null
}

function Reviewing({ artifact }: { artifact: Artifact }): ReactNode {
  const projectId = useProject().id
  const [kept, keep] = useKept<{ revision: number; rows: Row[] }>(`review ${artifact.id}`)
  // The verdict is on the revision that was read, even if another arrives meanwhile.
  const [revision, setRevision] = useState(kept?.revision ?? artifact.revision)
  const rows = kept?.rows ?? []
  const setRows = (next: Row[]): void => keep(next.length > 0 ? { revision, rows: next } : null)
  const facts = useFacts(
    rows.flatMap(({ evidence }) => evidence),
    artifact.evidence,
  )
  const [added, setAdded] = useState<number | null>(null)
  const obstacle = whyNoPass(artifact, useViewer().person?.email)
  const verdict = rows.some(({ type }) => type === 'defect') ? 'veto' : 'pass'
  const lastVeto = artifact.reviews.findLast(
    (review) => review.verdict === 'veto' && review.repairedIn && !review.passedIn,
  )
  const path = artifactPath(projectId, artifact.id)
  const router = useRouter()
  const toast = useToast()

  function add(type: Row['type'], node?: ArtifactNode): void {
    const evidence = type === 'check' ? (node?.evidence.filter((id) => facts.byId.has(id)) ?? []) : []
    const key = Date.now()
    setRows([
      ...rows,
      {
        key,
        type,
        node: node?.id ?? '',
        finding: '',
        fix: '',
        evidence: evidence.slice(0, MOST_CITED_IN_A_ROW),
      },
    ])
    setAdded(key)
  }

  const adders = (node?: ArtifactNode, close?: () => void): ReactNode =>
    (['check', 'defect'] as const).map((type) => (
      <Button
        key={type}
        icon={type === 'check' ? Check : X}
        onClick={() => {
          close?.()
          add(type, node)
        }}
      >
        Add a {type}
      </Button>
    ))

  async function submit(): Promise<void> {
    await api.sd.review.mutate({
      projectId,
      artifactId: artifact.id,
      revision,
      verdict,
      rows: rows.map(({ type, node, finding, fix, evidence }) => ({
        type,
        finding,
        evidence,
        node: node || undefined,
        fix: type === 'defect' ? fix : undefined,
      })),
    })
    keep(null)
    toast(verdict === 'pass' ? `Revision ${revision} is final.` : `Vetoed revision ${revision}.`)
    router.push(path)
  }

  function catchUp(): void {
    setRevision(artifact.revision)
    if (kept) keep({ ...kept, revision: artifact.revision })
  }

  return (
    <div className="flex flex-col gap-4">
      <PageHeader as="h2" title={`Review revision ${revision}`} back={{ href: path, label: artifact.title }}>
        Open each node and read what it cites. Note what holds as a check, and what does not as a defect with
        its fix.
      </PageHeader>
      {revision < artifact.revision && (
        <Card
          title={`Revision ${artifact.revision} arrived while you were reviewing`}
          description="Your rows are kept. This is what changed."
          actions={
            <Button variant="primary" onClick={catchUp}>
              Review revision {artifact.revision} instead
            </Button>
          }
        >
          <Differences since={revision} artifact={artifact} />
        </Card>
      )}
      {lastVeto && (
        <div className="grid items-start gap-4 lg:grid-cols-2">
          <Card title={`Why revision ${lastVeto.revision} was vetoed`} padded>
            <ReviewRows review={lastVeto} nodes={artifact.nodes} />
          </Card>
          <Card title="What has changed since">
            <Differences since={lastVeto.revision} artifact={artifact} />
          </Card>
        </div>
      )}
      <ArtifactDiagram artifact={artifact} nodeActions={adders} />
      <Card
        title="Your review"
        description="One defect makes it a veto. A pass needs a check that cites evidence."
      >
        <Form onSubmit={submit} className="p-4">
          {obstacle && <Notice tone="info" title={obstacle} />}
          {rows.map((row, index) => (
            <RowFields
              key={row.key}
              row={row}
              index={index}
              nodes={artifact.nodes}
              facts={facts}
              isNew={row.key === added}
              onChange={(changes) => setRows(rows.with(index, { ...row, ...changes }))}
              onRemove={() => setRows(rows.toSpliced(index, 1))}
            />
          ))}
          <GroupProblem name="rows" />
          <FormFailure />
          <div className="flex flex-wrap gap-2">
            {adders()}
            <SubmitButton
              className="ml-auto"
              variant={verdict === 'veto' ? 'danger' : 'primary'}
              disabled={rows.length === 0 || (verdict === 'pass' && obstacle !== null)}
            >
              {verdict === 'veto' ? 'Veto' : 'Pass'} revision {revision}
            </SubmitButton>
          </div>
        </Form>
      </Card>
    </div>
  )
}
