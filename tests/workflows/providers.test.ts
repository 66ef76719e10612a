import { expect, test } from 'vitest'
import { retryAfterSeconds } from '../../packages/workflow/src/models/model-failure.ts'
import { createGoverned } from '../support/governed.ts'
import { createAssistant, useModel } from '../support/model-server.ts'

test('a wait is read from seconds, milliseconds or a date', () => {
  expect(retryAfterSeconds({ 'retry-after': '90' })).toBe(90)
  expect(retryAfterSeconds({ 'retry-after': '90', 'retry-after-ms': '1500' })).toBe(1.5)
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString()
  expect(retryAfterSeconds({ 'retry-after': inAnHour })).toBeGreaterThan(3000)
  for (const headers of [{}, { 'retry-after': 'soon' }, { 'retry-after': new Date(0).toUTCString() }])
    expect(retryAfterSeconds(headers)).toBeUndefined()
})

test("each of a provider's ways of not answering is told apart", async () => {
  const cases = {
    unpaid: [{ status: 429, message: 'insufficient_quota' }, 'failed', 'model_refused'],
    filtered: [{ text: 'The first half', finishReason: 'content_filter' }, 'failed', 'model_refused'],
    endless: [{ text: 'x'.repeat(16_000_001) }, 'failed', 'answer_too_long'],
    overloaded: [{ status: 529, headers: { 'retry-after': '600' } }, 'waiting', 'model_rate_limited'],
  }
  const bridge = await createAssistant(({ last }) => cases[last.replace('lead: ', '')][0])
  await bridge.start()
  for (const [text, [, state, reason]] of Object.entries(cases)) {
    const mention = bridge.mention({ text })
    await expect.poll(async () => (await bridge.inboxRow(mention)).runs).toMatchObject([{ state, reason }])
  }
  expect(bridge.model.requests).toHaveLength(4)
})

test('OpenAI is asked to keep nothing, and to leave optional arguments optional', async () => {
  const steps = [
    { id: 'answer', type: 'agent', actions: ['shop.order'] },
    { id: 'reply', type: 'reply', text: '{{ steps.answer.text }}' },
  ]
  const bridge = await createGoverned({ workflows: { assistant: steps } })
  await useModel(bridge.host, bridge.model, { provider: 'openai', apiKey: 'a-key' })
  await bridge.start()
  await bridge.finalReply(bridge.mention())
  expect(bridge.model.requests[0].body).toMatchObject({ store: false, tools: [{ strict: false }] })
})

async function answerWithTools(provider, first) {
  const steps = [
    { id: 'answer', type: 'agent', actions: ['shop.order'] },
    { id: 'reply', type: 'reply', text: '{{ steps.answer.text }}' },
  ]
  const turns = [first, 'Done.']
  const bridge = await createGoverned({ workflows: { assistant: steps }, answer: () => turns.shift() })
  await useModel(bridge.host, bridge.model, { provider, apiKey: 'a-long-enough-key' })
  await bridge.start()
  expect((await bridge.finalReply(bridge.mention())).content).toBe('Done.')
  return bridge.model.requests[1].body.messages
}

test('Anthropic gets its signed reasoning back, before the call that it led to', async () => {
  const content = [
    { type: 'thinking', thinking: 'Look it up.', signature: 'signed' },
    { type: 'tool_use', id: 'call_1', name: 'shop__order', input: { id: 'A-1' } },
  ]
  expect((await answerWithTools('anthropic', { content })).slice(1)).toMatchObject([
    { role: 'assistant', content },
    {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: 'call_1', content: expect.stringContaining('40') }],
    },
  ])
})

test('arguments that are no JSON object are answered with an error, and none count as an empty object', async () => {
  const toolCalls = ['{"id": ', '["A-1"]', 'null', ''].map((input) => ['shop__order', input])
  const messages = await answerWithTools('openai-compatible', { toolCalls })
  expect(messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual(
    ['JSON object', 'JSON object', 'JSON object', 'required'].map((words) => expect.stringContaining(words)),
  )
  expect(messages[2].tool_calls.map((call) => call.function.arguments)).toEqual(['{}', '{}', '{}', '{}'])
})
