export { generateBackupKey, type Key, type Lock } from './archive.ts'
export { backUp } from './back-up.ts'
export type { OnProgress } from './header.ts'
export { checkBackup, restoreBackup } from './restore-backup.ts'
