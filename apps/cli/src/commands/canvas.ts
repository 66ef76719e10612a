import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { CanvasVerdict } from '@waggle/canvas'
import { parseOrRefuse, Refusal } from '@waggle/core/errors'
import { parseJson } from '@waggle/core/json'
import type { CanvasRows } from '@waggle/team/canvas'
import type { Api } from '../api.ts'
import { example } from '../help.ts'
import { readText } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'
import { withToolApi } from '../tool-client.ts'

const CANVAS_FILE = 'canvas.md'
const MANIFEST_FILE = 'canvas.json'
const PROJECT = ['--projectId <id>', "the project's id"] as const
const CHANNEL_ID = ['--channel-id <uuid>', "the channel's id in Buzz"] as const

const describeVerdict = ({ checks }: CanvasVerdict): string =>
  table(
    ['CHECK', 'RESULT', 'DETAIL'],
    checks.map(({ name, status, detail }) => [name, status.replace('_', ' '), detail]),
    '',
  )

const describeRows = ({ planned, observed }: CanvasRows): string =>
  table(
    ['STATE', 'KIND', 'TEXT', 'ID'],
    [
      ...planned.map((kind) => ['planned', kind, null, null]),
      ...observed.map(({ id, kind, text }) => ['observed', kind, text, id]),
    ],
    'No row is planned or observed.',
  )

export function addCanvasCommands(program: Program): void {
  const canvas = program
    .command('canvas')
    .description("render, verify and look after a project's index on a channel's Canvas")
  const call = <Result>(action: (api: Api) => Promise<Result>): Promise<Result> =>
    withToolApi(program, {}, action)

  canvas
    .command('render')
    .description(`write the index as ${CANVAS_FILE}, and how it was made as ${MANIFEST_FILE}`)
    .requiredOption(...PROJECT)
    .requiredOption('--channel <name>', "the channel's name")
    .requiredOption(...CHANNEL_ID)
    .option('--fictional', 'label it fictional, as a fictional project always is', false)
    .option(
      '--planned <kind...>',
      'a kind to show as planned in this render; may be repeated',
      [] as string[],
    )
    .requiredOption('--out <folder>', 'the folder to write to')
    .addHelpText(
      'after',
      example(
        'waggle canvas render --projectId PROJECT_ID --channel sd/makers --channel-id UUID --out index',
      ),
    )
    .action(async ({ out, ...input }) => {
      const { markdown, contentHash, omittedRows } = await call((api) => api.canvas.render.query(input))
      const [file, manifest] = [join(out, CANVAS_FILE), join(out, MANIFEST_FILE)]
      await mkdir(out, { recursive: true })
      await writeFile(file, markdown)
      await writeFile(manifest, `${JSON.stringify({ ...input, contentHash }, null, 2)}\n`)
      const bytes = Buffer.byteLength(markdown)
      const summarised = omittedRows > 0 ? `, with ${omittedRows} rows left out to fit` : ''
      print(
        program,
        { file, manifest, contentHash, bytes, omittedRows },
        () => `Wrote ${file} (${bytes} bytes${summarised}).`,
      )
    })

  canvas
    .command('verify')
    .description('make the five checks of a rendered index; exits 1 if one fails')
    .requiredOption(...PROJECT)
    .requiredOption('--canvas-dir <folder>', 'the folder that render wrote')
    .option('--retrieved <file>', 'the output of `buzz canvas get`, or - for standard input')
    .option('--fictional', 'expect it to be labelled fictional', false)
    .addHelpText(
      'after',
      example(
        'buzz canvas get --channel UUID | waggle canvas verify --projectId PROJECT_ID --canvas-dir index --retrieved -',
      ),
    )
    .action(async ({ projectId, canvasDir, retrieved, fictional }) => {
      const { canvasManifestSchema } = await import('@waggle/team/canvas/inputs')
      const path = join(canvasDir, MANIFEST_FILE)
      const manifest = parseOrRefuse(
        canvasManifestSchema,
        parseJson(await readText(path)),
        `${path} is not as render wrote it.`,
      )
      if (manifest.projectId !== projectId)
        throw new Refusal('invalid', `That folder holds the index of ${manifest.projectId}.`)
      const input = {
        ...manifest,
        fictional: fictional || manifest.fictional,
        markdown: await readText(join(canvasDir, CANVAS_FILE)),
        retrieved: retrieved === undefined ? undefined : await readText(retrieved),
      }
      const verdict = await call((api) => api.canvas.verify.mutate(input))
      print(program, verdict, describeVerdict)
      if (!verdict.ok) process.exitCode = 1
    })

  canvas
    .command('status')
    .description('say how the Canvas stands in each channel of the project')
    .requiredOption(...PROJECT)
    .addHelpText('after', example('waggle canvas status --projectId PROJECT_ID'))
    .action(async (input) =>
      print(program, await call((api) => api.canvas.state.query(input)), ({ summary, channels }) =>
        table(
          ['CHANNEL', 'ID', 'STATUS', 'DETAIL'],
          channels.map(({ channel, channelId, status, explanation }) => [
            channel,
            channelId,
            status,
            explanation,
          ]),
          summary,
        ),
      ),
    )

  canvas
    .command('edits')
    .description("list other people's revisions; --json has their text")
    .requiredOption(...PROJECT)
    .requiredOption(...CHANNEL_ID)
    .addHelpText('after', example('waggle canvas edits --projectId PROJECT_ID --channel-id UUID'))
    .action(async (input) =>
      print(program, await call((api) => api.canvas.edits.query(input)), (edits) =>
        table(
          ['EVENT', 'BY', 'WHEN', 'REPLACED BY'],
          edits.map(({ eventId, author, pubkey, editedAt, replacedBy }) => [
            eventId,
            author ?? pubkey,
            editedAt,
            replacedBy,
          ]),
          'Nobody else has written this Canvas.',
        ),
      ),
    )

  canvas
    .command('replace')
    .description("publish the index over someone else's edit, whose text is kept")
    .requiredOption(...PROJECT)
    .requiredOption(...CHANNEL_ID)
    .requiredOption('--event-id <id>', 'the newest edit, from `waggle canvas edits`')
    .addHelpText(
      'after',
      example('waggle canvas replace --projectId PROJECT_ID --channel-id UUID --event-id EVENT_ID'),
    )
    .action(async (input) =>
      print(
        program,
        await call((api) => api.canvas.replace.mutate(input)),
        () => 'The index will be published over it.',
      ),
    )

  canvas
    .command('rows')
    .description('list the planned and observed rows')
    .requiredOption(...PROJECT)
    .addHelpText('after', example('waggle canvas rows --projectId PROJECT_ID'))
    .action(async (input) => print(program, await call((api) => api.canvas.rows.query(input)), describeRows))

  canvas
    .command('plan')
    .description('set the kinds of artifact that are planned')
    .argument('[kinds...]', 'the whole list')
    .requiredOption(...PROJECT)
    .option('--none', 'plan nothing')
    .addHelpText('after', example('waggle canvas plan --projectId PROJECT_ID journey-map kpi-tree'))
    .action(async (kinds, { projectId, none = false }, command) => {
      if (none === kinds.length > 0) command.error('error: give either the kinds or --none')
      print(program, await call((api) => api.canvas.setPlanned.mutate({ projectId, kinds })), describeRows)
    })

  canvas
    .command('observe')
    .description('note something that was said in the channel, and is not stored')
    .requiredOption(...PROJECT)
    .requiredOption('--text <text>', 'what was said')
    .option('--kind <kind>', 'the kind of artifact that it is about')
    .addHelpText('after', example("waggle canvas observe --projectId PROJECT_ID --text 'Fridays are out'"))
    .action(async (input) =>
      print(
        program,
        await call((api) => api.canvas.addObserved.mutate(input)),
        ({ id }) => `Noted as ${id}.`,
      ),
    )

  canvas
    .command('forget')
    .description('remove an observed row')
    .requiredOption(...PROJECT)
    .requiredOption('--id <id>', 'from `waggle canvas rows`')
    .addHelpText('after', example('waggle canvas forget --projectId PROJECT_ID --id ID'))
    .action(async (input) =>
      print(program, await call((api) => api.canvas.removeObserved.mutate(input)), () => 'Removed.'),
    )
}
