import { docx, paragraph, xlsx } from '../../tests/design/office-files.ts'
import { type Answer, surveyFile } from '../store/corpus.ts'

const clock = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 23)
const spoken = ({ participant, answer }: Answer): string => `${participant}: ${answer}`
const cues = (answers: Answer[]): string =>
  answers
    .map((each, at) => `${at + 1}\n${clock(at / 2)} --> ${clock(at / 2 + 0.4)}\n${spoken(each)}\n`)
    .join('\n')

export const IMPORT_FORMATS: Record<string, (answers: Answer[]) => string | Uint8Array> = {
  csv: (answers) => surveyFile(answers).text,
  tsv: (answers) => surveyFile(answers).text.replaceAll(',', '\t'),
  xlsx: (answers) => xlsx({ Answers: [['participant', 'answer'], ...answers.map(Object.values)] }),
  json: (answers) => JSON.stringify(answers),
  jsonl: (answers) => answers.map((each) => JSON.stringify(each)).join('\n'),
  vtt: (answers) => `WEBVTT\n\n${cues(answers)}`,
  srt: (answers) => cues(answers).replaceAll('.', ','),
  docx: (answers) => docx(answers.map((each) => paragraph(spoken(each))).join('')),
  txt: (answers) => answers.map(spoken).join('\n\n'),
  md: (answers) => answers.map(({ participant, answer }) => `## ${participant}\n\n${answer}`).join('\n\n'),
}
