import { writeFileSync } from 'node:fs'
import { REFERENCE_FOLDER, referencePages } from './reference/pages.ts'

for (const [name, text] of Object.entries(referencePages()))
  writeFileSync(new URL(name, REFERENCE_FOLDER), text)
