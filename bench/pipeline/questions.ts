/** Each mention holds one label, and the instant model and agent repeat every label that they are shown. */
export const questionLabel = (number: number): string => `q${number}x`

export const labelsIn = (text: string): string[] => [...new Set(text.match(/\bq\d+x\b/g))]

export const answerTo = (prompt: string): string => `Answer to ${labelsIn(prompt).join(' ')}.`
