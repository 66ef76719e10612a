// Each is exported under the name that a workflow gives as its `type`.
export { action } from './action.ts'
export { agent } from './agent.ts'
export { branch } from './branch.ts'
export { deliberate } from './deliberate.ts'
export { handoff } from './handoff.ts'
export { parallel } from './parallel.ts'
export { reply } from './reply.ts'
export { tool } from './tool.ts'
