import { z } from 'zod'

// The SDK checks an agent's requests and notifications, but hands over its responses as they came.

export const newSessionResponse = z.object({ sessionId: z.string() })

const tokens = z.int().nonnegative()

export const promptResponse = z.object({
  stopReason: z.enum(['end_turn', 'max_tokens', 'max_turn_requests', 'refusal', 'cancelled']),
  // ACP's schema has a faulty `usage` dropped, and the answer kept.
  usage: z
    .object({
      inputTokens: tokens,
      outputTokens: tokens,
      cachedReadTokens: tokens.nullish(),
      cachedWriteTokens: tokens.nullish(),
    })
    .nullish()
    .catch(null),
})

export type PromptResponse = z.output<typeof promptResponse>
