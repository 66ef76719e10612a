import { type FieldProblem, fieldPath } from './errors.ts'

const SECRET_SHAPES = [
  /\b(?:nsec|ncryptsec)1[a-z0-9]{20,}/i,
  /\b(?:sk|rk|gsk|xai)[-_](?=[\w-]{0,40}\d)[\w-]{16,}/,
  /\bwg[a-z]_[\w-]{40,}/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_)[\w-]{16,}/,
  /\bAKIA[0-9A-Z]{16}\b/,
  /\bAIza[\w-]{30,}/,
  /\beyJ(?:(?!-eyJ)[\w-]){8,}\.[\w-]{8,}\.[\w-]*/,
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*/,
  /\b(?:Bearer|Basic|Nostr) (?=[\w.~+/-]{0,40}\d)[\w.~+/-]{12,}=*/,
  /(?<=:\/\/)[^\s/:@]{0,100}:[^\s/@]{1,200}(?=@)/,
]
const LABELLED_SECRET = /(?<=(?:api[_-]?key|token|secret|password)["']? ?[:=] ?["']?)[^\s"',&]{6,}/i

const REDACTED = [...SECRET_SHAPES, LABELLED_SECRET].map((shape) => new RegExp(shape, `${shape.flags}g`))

export function looksLikeSecret(text: string): boolean {
  return SECRET_SHAPES.some((shape) => shape.test(text))
}

/** A value too short to be a secret, such as a local model's placeholder key, would only garble the text. */
export function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= 8)
    .reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text)
}

/** Removes the secrets that the caller knows, then whatever has the shape of one. */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  return REDACTED.reduce(
    (rest, shape) => rest.replaceAll(shape, '[redacted]'),
    withoutSecrets(text, knownSecrets),
  )
}

const SECRET_FIELD =
  /^(nsec|(api|private|secret|signing)[_-]?key|password|secret|token|authorization|auth[_-]?tag)$/i
const MAX_DEPTH = 32

/** The places in a document where a secret seems to have been put, which is never where one belongs. */
export function secretProblems(value: unknown, path: PropertyKey[] = []): FieldProblem[] {
  const message = 'looks like a secret; store it in the vault and give its name'
  if (typeof value === 'string') return looksLikeSecret(value) ? [{ field: fieldPath(path), message }] : []
  if (typeof value !== 'object' || value === null) return []
  if (path.length >= MAX_DEPTH)
    return [{ field: fieldPath(path.slice(0, 1)), message: `is nested over ${MAX_DEPTH} deep` }]
  return Object.entries(value).flatMap(([key, child]) => {
    const childPath = [...path, Array.isArray(value) ? Number(key) : key]
    const isSecretField = SECRET_FIELD.test(key) && typeof child !== 'object'
    return isSecretField ? { field: fieldPath(childPath), message } : secretProblems(child, childPath)
  })
}
