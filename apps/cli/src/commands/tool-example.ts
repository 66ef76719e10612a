import type { ToolCommand, ToolFlag } from '@waggle/tools/commands'

/** What an example needs beyond the required flags, to be of any use. */
const TELLING_FLAGS: Partial<Record<ToolCommand['name'], string>> = {
  project_update: "--client 'City libraries'",
  evidence_preview: '--path survey.csv',
  evidence_import: '--path survey.csv',
  evidence_query: '--query waiting',
  evidence_tag: '--add waiting',
  evidence_withdraw: "--speaker P7 --source 'Spring survey'",
  artifact_write: '--artifactId insights --kind insight-set',
  export_artifact: '--format svg --out insights.svg',
  export_report: '--out report.html',
}

const SAMPLES: Record<string, string> = {
  name: "'Library cards'",
  email: 'ada@example.com',
  source: "'Spring survey'",
  body: "'I waited three weeks for my card'",
  artifactId: 'insights',
  kind: 'insight-set',
  methodId: 'journey-mapping',
  query: "'why people leave'",
  rationale: "'Nobody who gave up was interviewed'",
  idempotencyKey: 'gate-1',
}

function sampleOf({ name, type, choices = [] }: ToolFlag): string {
  if (type === 'json') return `@${name}.yaml`
  if (type === 'number') return '1'
  if (type === 'boolean') return 'true'
  // A project starts in the first phase, so none advances to it.
  const choice = choices[name === 'toPhase' ? 1 : 0]
  return choice ?? SAMPLES[name] ?? name.replace(/[A-Z]/g, '_$&').toUpperCase()
}

export const commandNameOf = ({ name }: ToolCommand): string => name.replaceAll('_', '-')

/** Made from its flags, so a new tool has one at once. */
export function exampleOf(tool: ToolCommand): string {
  const required = tool.flags.filter(({ isRequired }) => isRequired)
  const flags = required.map((flag) => `--${flag.name} ${sampleOf(flag)}`)
  return ['waggle', commandNameOf(tool), ...flags, TELLING_FLAGS[tool.name]].filter(Boolean).join(' ')
}
