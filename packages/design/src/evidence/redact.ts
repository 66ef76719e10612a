import type { Transaction } from '@waggle/db'
import { ERASED } from '../practice/index.ts'
import { ELSEWHERE, eraserOf } from './eraser.ts'
import { type EvidenceById, loadEvidence } from './facts.ts'

/** Takes the words of this evidence out of text that is going where a withdrawal could not follow it. */
export async function evidenceRedactor(
  tx: Transaction,
  projectId: string,
  loaded: EvidenceById,
  otherIds: string[],
): Promise<(text: string) => string> {
  const others = await loadEvidence(
    tx,
    projectId,
    [...new Set(otherIds)].filter((id) => !loaded.has(id)),
  )
  const erase = eraserOf(
    [...loaded.values(), ...others.values()].map(({ body }) => body),
    ELSEWHERE,
  )
  return (text) => erase(text).replaceAll(ERASED, '(evidence left out)')
}
