export * from './audit/append.ts'
export { exportAudit, exportAuditInput } from './audit/export.ts'
export * from './audit/read.ts'
export * from './audit/verify.ts'
export * from './caller.ts'
export * from './identity/account.ts'
export * from './identity/api-keys.ts'
export * from './identity/invitations.ts'
export { acceptLink, joinInput, type LinkPreview, previewLink } from './identity/join.ts'
export * from './identity/oidc.ts'
export * from './identity/receipt-right.ts'
export * from './identity/session-secret.ts'
export { callerOfSession, endSession, SESSION_SECONDS, type SignIn } from './identity/sessions.ts'
export * from './identity/sign-in.ts'
export * from './identity/users.ts'
export * from './tenants.ts'
export * from './vault/credentials.ts'
export * from './vault/keyring.ts'
export * from './vault/rotate-keys.ts'
export {
  generatePrivateKey,
  openerFor,
  publicKeyOf,
  SECRET_CLASSES,
  type Seal,
  type SecretClass,
  sealerFor,
} from './vault/sealing.ts'
export * from './vault/signers.ts'
