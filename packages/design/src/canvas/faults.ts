const EXPLANATIONS: Record<string, string> = {
  no_signer: "None of the channel's agents has a key that can still sign.",
  signer_unreadable: "The canvas worker's vault keys do not open the agent's signer.",
  unrenderable:
    'The records name something that the project does not hold. `waggle canvas render` says what.',
  not_read_back: 'The relay took the index, but did not give it back.',
  internal: "Waggle failed. The worker's log says why.",
  not_channel_member:
    "The agent that signs the Canvas is not in the channel. The channel's owner can add it.",
  channel_archived: 'The channel is archived.',
  unreachable: 'The relay cannot be reached.',
}

export const explainCanvasFault = (fault: string): string =>
  EXPLANATIONS[fault] ?? `The relay did not take the index (${fault.replaceAll('_', ' ')}).`
