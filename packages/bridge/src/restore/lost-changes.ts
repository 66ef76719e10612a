// Safe for the browser.

/** What a restore undoes, with what to do about each. */
export const LOST_CHANGES = [
  'API keys, signers, credentials and intake secrets that were revoked or replaced since are live again. Revoke them again.',
  'Mappings that were disconnected or revoked are active again, and members who were taken out may ask again.',
  'People who were removed are back, with the roles and passwords that they had. Everyone is signed out, and invitations are void.',
  'Evidence that was withdrawn is back. Withdraw it again.',
  'Workflows, connectors, grants, policies, modes, models and alerts are as they were.',
  'Later evidence, artifacts, reviews, gate decisions, dead letters, reconciliations and audit entries are gone.',
]
