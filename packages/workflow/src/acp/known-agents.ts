import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable'
import type { AgentRight } from '../deployment/configuration.ts'
import { TOOL_SERVER_NAME as SERVER } from './tool-server.ts'

// ACP leaves it to each agent when to ask, and even in their strictest modes Claude Code, Codex and opencode
// run some commands unasked. So every agent is handed the settings of all of them, and ignores the others'.

/** The modes in which Claude Code, goose and Codex ask, and the one that opencode asks in once configured. */
export const ASKING_MODES = ['default', 'approve', 'read-only', 'build']

/** By `agentInfo.name`. With the settings below and no rights, nothing that these write reaches another session. */
export const KEEP_SESSIONS_APART = [
  '@agentclientprotocol/claude-agent-acp',
  '@agentclientprotocol/codex-acp',
  'OpenCode',
]

const CLAUDE_TOOLS: Record<AgentRight, string[]> = {
  read: ['Read', 'Glob', 'Grep'],
  edit: ['Edit', 'Write'],
  fetch: ['WebFetch', 'WebSearch'],
  shell: ['Bash'],
}
const OPENCODE_TOOLS: Record<AgentRight, string[]> = {
  read: ['read', 'glob', 'grep'],
  edit: ['edit'],
  fetch: ['webfetch'],
  shell: ['bash'],
}

export function sessionMeta(allow: AgentRight[]): Record<string, unknown> {
  const options = {
    tools: allow.flatMap((right) => CLAUDE_TOOLS[right]),
    settingSources: [],
    persistSession: false,
    // Otherwise `@/any/path` in a message puts that file in the prompt, with no request.
    verbatimPrompts: true,
  }
  return { claudeCode: { options } }
}

/** The files of a new HOME, by their path in it. */
export function homeFiles(allow: AgentRight[]): Record<string, string> {
  const asking = allow.flatMap((right) => OPENCODE_TOOLS[right]).map((tool) => [tool, 'ask'])
  return {
    '.codex/config.toml': [
      `web_search = "${allow.includes('fetch') ? 'live' : 'disabled'}"`,
      '[features]',
      // Codex's sandbox lets these two read any file.
      `shell_tool = ${allow.includes('shell')}`,
      `view_image = ${allow.includes('shell')}`,
      'multi_agent = false',
      'memories = false',
    ].join('\n'),
    '.config/opencode/opencode.json': JSON.stringify({
      permission: { '*': 'deny', [`${SERVER}_*`]: 'allow', ...Object.fromEntries(asking) },
      experimental: { continue_loop_on_deny: true },
    }),
  }
}

export const AGENT_ENV = {
  GOOSE_MODE: 'approve',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  // Does the work of `verbatimPrompts` before Claude Code 2.1.248.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
}

/** Whether the call is to that tool of Waggle's MCP server. ACP does not say how an agent shows this. */
export function callsOfferedTool(
  { kind, name, title, rawInput, _meta }: ToolCallUpdate,
  tool: string,
): boolean {
  if (_meta?.is_mcp_tool_call) {
    const named = Object(rawInput)
    return named.server === SERVER && named.tool === tool
  }
  // The title of a command or a file is the model's to choose.
  if (kind && kind !== 'other') return false
  const labels = [`mcp__${SERVER}__${tool}`, `${SERVER}_${tool}`, `${SERVER}: ${tool.replaceAll('_', ' ')}`]
  return labels.includes(name ?? title ?? '')
}
