import { createWriteStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { Option } from '@commander-js/extra-typings'
import type { AuditVerdict } from '@waggle/access'
import { parseOrRefuse } from '@waggle/core/errors'
import { auditExport } from '@waggle/web/audit-export'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { print } from '../output.ts'
import type { Program } from '../program.ts'
import { type Report, withProgress } from '../progress.ts'

async function verifyFile(path: string, since: string | undefined): Promise<AuditVerdict> {
  const { verifyAuditExport, verifyAuditInput } = await import('@waggle/access')
  const input = parseOrRefuse(verifyAuditInput, { since }, 'The export cannot be checked.')
  const file = await open(path)
  return verifyAuditExport(file.readLines(), input).finally(() => file.close())
}

async function* measured(pieces: AsyncIterable<string>, report: Report): AsyncGenerator<string> {
  let bytes = 0
  for await (const piece of pieces) {
    bytes += Buffer.byteLength(piece)
    report(`Exporting: ${(bytes / 1e6).toFixed(1)} MB`)
    yield piece
  }
}

const describeVerdict = ({ problem, length, head }: AuditVerdict): string =>
  problem
    ? `The audit log is broken. ${problem}\nEntries that hold: ${length}\nLast good hash: ${head || 'none'}`
    : `The audit log is intact.\nEntries: ${length}\nHead: ${head}`

export function addAuditCommands(program: Program): void {
  const audit = program.command('audit').description('check and export the audit log')
  audit
    .command('verify')
    .description('recompute the hash chain; exits 1 if an entry was changed, removed or cut off')
    .option('--file <path>', 'check an export in JSON lines, with no database')
    .option('--since <hash>', 'a head noted earlier, which must still be in the chain')
    .addHelpText('after', example('waggle audit verify --file audit.jsonl'))
    .action(async ({ file, since }) => {
      const verdict = await (file
        ? withProgress('Checking the export', () => verifyFile(file, since))
        : withApi(program, (api) =>
            withProgress('Checking the audit log', () => api.audit.verify.query({ since })),
          ))
      print(program, verdict, describeVerdict)
      if (!verdict.isIntact) process.exitCode = 1
    })
  audit
    .command('export')
    .description('write the whole log, oldest entry first')
    .addOption(
      new Option('--format <format>', 'only JSON lines can be verified')
        .choices(['jsonl', 'csv'] as const)
        .default('jsonl' as const),
    )
    .option('--out <path>', 'a new file, instead of standard output')
    .addHelpText('after', example('waggle audit export --out audit.jsonl'))
    .action(async ({ format, out }, command) => {
      if (program.opts().json && !out)
        command.error('error: --json needs --out, since the log is not one JSON value')
      await withApi(program, (api) => {
        const pieces = auditExport(api, format)
        if (!out && process.stdout.isTTY) return pipeline(pieces, process.stdout)
        // Never over an earlier export, which may be the only proof of what the log held.
        const target = out ? createWriteStream(out, { flags: 'wx' }) : process.stdout
        return withProgress('Exporting', (report) => pipeline(measured(pieces, report), target))
      })
      if (out) print(program, { file: out, format }, () => `Wrote ${out}.`)
    })
}
