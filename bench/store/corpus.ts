import { createHash } from 'node:crypto'

const VOCABULARY = 20_000
const WORDS_PER_ANSWER = 24
const PARTICIPANTS = 500
const SYLLABLES = [...'bdfgklmnprstvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel))

/** A made-up word. The first is in about four answers of five, the 10th in one of five, and the 10,000th in one of 4,000. */
export const word = (rank: number): string =>
  [0, 1, 2]
    .map((place) => SYLLABLES[Math.floor(rank / SYLLABLES.length ** place) % SYLLABLES.length])
    .join('')

export interface Answer {
  participant: string
  answer: string
}

/** Always the same, with word frequencies that follow Zipf's law. */
export function surveyAnswers(count: number): Answer[] {
  const words = Array.from({ length: VOCABULARY }, (_, rank) => word(rank))
  return Array.from({ length: count }, (_, row) => {
    const random = createHash('sha512').update(`${row}`).digest()
    const wordAt = (place: number): string | undefined =>
      words[Math.floor(VOCABULARY ** (random.readUInt16BE(place * 2) / 2 ** 16))]
    const answer = Array.from({ length: WORDS_PER_ANSWER }, (_, place) => wordAt(place)).join(' ')
    return { participant: `P${row % PARTICIPANTS}`, answer }
  })
}

export const surveyFile = (answers: Answer[]): { name: string; text: string } => ({
  name: 'survey.csv',
  text: ['participant,answer', ...answers.map(({ participant, answer }) => `${participant},${answer}`)].join(
    '\n',
  ),
})
