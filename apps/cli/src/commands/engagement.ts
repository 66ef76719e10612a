import { setTimeout as sleep } from 'node:timers/promises'

import type { Command } from '@commander-js/extra-typings'
import { Refusal } from '@waggle/core/errors'
import { type Api, withApi } from '../api.ts'
import { example } from '../help.ts'
import { readText } from '../input.ts'
import { print, printable, table } from '../output.ts'
import type { Program } from '../program.ts'
import { withProgress } from '../progress.ts'

type State = Awaited<ReturnType<Api['engagements']['plan']['mutate']>>
type Advance = Parameters<Api['engagements']['advance']['mutate']>[0]
type Settings = Advance['engagement']
type Person = Settings['lead']
type Flags = Partial<Omit<Settings, 'name' | 'advisers' | 'projectId'>> & {
  adviser?: Person[]
  project?: string
}

interface StartOptions {
  inviteFile?: string
  attest?: true
  postKickoff?: true
  wait?: true
}

const WAIT_MS = 5000
const EXAMPLE = 'makerspace --relay wss://buzz.example.com --lead ada=npub1… --adviser ben=npub1…'

function parsePerson(text: string): Person {
  const [subject, pubkey] = text.split('=')
  // Thrown as a usage error, this would repeat the argument, which could be a secret key.
  if (!subject || !pubkey) throw new Refusal('invalid', 'Give a person as SUBJECT=PUBLIC_KEY.')
  return { subject, pubkey }
}

function describe({ input, steps, waitingFor, commands, kickoff, channelName }: State): string {
  const rows = steps.map(({ title, state, detail }) => [title, state, detail])
  const resume = `Then go on with: waggle engagement start ${input.name} --confirm`
  const endings: Record<string, string[]> = {
    confirmation: [
      kickoff,
      'Nothing has been changed. To carry this out, use `waggle engagement start` with --confirm.',
    ],
    admission: [
      commands.join('\n'),
      `${resume}\nOr add --invite-file FILE, or --attest to vouch for them with your own key.`,
    ],
    kickoff: [
      "With the lead's key in BUZZ_PRIVATE_KEY:",
      ...commands,
      `${resume}\nOr add --post-kickoff to sign it here.`,
    ],
  }
  const ending = waitingFor
    ? (endings[waitingFor] ?? [`The set-up is not finished. Mend what is blocked, if anything. ${resume}`])
    : [`${channelName} is ready. Mention the Orchestrator there to begin.`]
  return [table(['STEP', 'STATE', 'DETAIL'], rows, ''), ...ending]
    .join('\n\n')
    .split('\n')
    .map(printable)
    .join('\n')
}

/** With no settings, those that the engagement was started with. */
async function settingsOf(
  api: Api,
  name: string,
  { adviser: advisers, project: projectId, ...flags }: Flags,
): Promise<Settings> {
  if (!advisers && !projectId && Object.keys(flags).length === 0)
    return (await api.engagements.get.query({ name })).input
  const { relay, lead } = flags
  if (!relay || !lead)
    throw new Refusal('invalid', 'Give --relay and --lead, or no settings at all to resume.')
  return { ...flags, name, relay, lead, advisers, projectId }
}

async function start(
  api: Api,
  engagement: Settings,
  { inviteFile, attest, postKickoff, wait }: StartOptions,
): Promise<State> {
  const { postAs, readOwnKey } = await import('../own-key.ts')
  const invite = inviteFile && (await readText(inviteFile))
  const signer = attest || postKickoff ? await readOwnKey() : null
  const { lead, relay } = (await api.engagements.plan.mutate(engagement)).input
  if (postKickoff && signer?.pubkey !== lead.pubkey)
    throw new Refusal('invalid', "Only the lead's own key can post the kickoff, and this is another.")
  const advance = (
    admission: Omit<Advance, 'engagement'> = { invite },
  ): Promise<Awaited<ReturnType<Api['engagements']['advance']['mutate']>>> =>
    withProgress('Setting up on the relay', () =>
      api.engagements.advance.mutate({ engagement, ...admission }),
    )

  let [mayAttest, mayPost, shown] = [attest === true, postKickoff === true, '']
  for (let state = await advance(); ; ) {
    if (signer && mayAttest && state.waitingFor === 'admission') {
      mayAttest = false
      state = await advance({
        attestations: state.agents.flatMap(({ pubkey }) => (pubkey ? [[...signer.attest(pubkey)]] : [])),
      })
    } else if (signer && mayPost && state.waitingFor === 'kickoff') {
      mayPost = false
      await postAs(signer, relay, state.channelId, state.kickoff)
      state = await advance()
    } else if (wait && !state.isComplete && state.waitingFor !== 'repair') {
      if (shown !== describe(state)) console.error(`${describe(state)}\n\nWaiting…`)
      shown = describe(state)
      await sleep(WAIT_MS)
      state = await advance({})
    } else return state
  }
}

export function addEngagementCommands(program: Program): void {
  const engagement = program.command('engagement').description('set up a design team in a private channel')
  const withSettings = (verb: string): Command<[string], Flags> =>
    engagement
      .command(verb)
      .argument('<name>', 'the channel will be sd/<name>')
      .option('--relay <url>', "the community's ws:// or wss:// address")
      .option('--lead <subject=key>', 'who owns the channel and decides gates', parsePerson)
      .option(
        '--adviser <subject=key>',
        'someone who may ask the agents; repeatable',
        (text, before?: Person[]) => [...(before ?? []), parsePerson(text)],
      )
      .option('--project <id>', 'a project that exists, in place of a new one')
      .option('--title <text>', "the new project's name")
      .option('--client <text>', 'whom the work is for')
      .option('--sector <text>', "the client's sector")
      .option('--service <text>', 'the service that is being designed')
      .option('--fictional', 'its research is invented')
      .option('--data-boundary <text>', 'what may be brought in, for the kickoff')
      .option('--model <name>', "the personas' model, if not the one named default")
      .option('--acp <agent>', 'run the personas on this ACP agent')

  withSettings('plan')
    .description('show what would be done, and change nothing')
    .addHelpText('after', example(`waggle engagement plan ${EXAMPLE}`))
    .action(async (name, flags) => {
      const state = await withApi(program, async (api) =>
        api.engagements.plan.mutate(await settingsOf(api, name, flags)),
      )
      print(program, state, describe)
    })
  withSettings('start')
    .description('carry out the plan, or resume it; exits 1 while it is unfinished')
    .option('--confirm', 'act; without this the plan is only shown')
    .option(
      '--invite-file <file>',
      'admit the signers with the invite code or link in this file, or - for standard input',
    )
    .option('--attest', 'vouch for the signers with your key, from BUZZ_PRIVATE_KEY or standard input')
    .option('--post-kickoff', "sign and post the kickoff here with the lead's key, read in the same way")
    .option('--wait', 'keep checking until it is complete')
    .addHelpText('after', example(`waggle engagement start ${EXAMPLE} --confirm`))
    .action(async (name, { confirm, inviteFile, attest, postKickoff, wait, ...flags }) => {
      const state = await withApi(program, async (api) => {
        const settings = await settingsOf(api, name, flags)
        return confirm
          ? start(api, settings, { inviteFile, attest, postKickoff, wait })
          : api.engagements.plan.mutate(settings)
      })
      print(program, state, describe)
      if (!state.isComplete) process.exitCode = 1
    })
  engagement
    .command('status [name]')
    .description('show how far one set-up got, or list them all')
    .addHelpText('after', example('waggle engagement status makerspace'))
    .action(async (name) => {
      if (name)
        return print(program, await withApi(program, (api) => api.engagements.get.query({ name })), describe)
      print(program, await withApi(program, (api) => api.engagements.list.query()), (states) =>
        table(
          ['NAME', 'PROJECT', 'CHANNEL', 'WAITING FOR'],
          states.map(({ input, projectId, channelId, waitingFor }) => [
            input.name,
            projectId,
            channelId,
            waitingFor,
          ]),
          'No engagements yet. Start with `waggle engagement plan`.',
        ),
      )
    })
}
