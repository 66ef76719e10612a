import sodium from 'libsodium-wrappers'

await sodium.ready

/**
 * Each class has a key pair of its own. Anyone can seal; a role opens only the classes whose file it is given.
 * `signer` is for the roles that talk to the relay, `provider` for the runner, `message` for all the workers.
 * `alert` opens only the URLs of alerts' webhooks, and is for every process.
 */
export const SECRET_CLASSES = ['signer', 'provider', 'message', 'alert'] as const
export type SecretClass = (typeof SECRET_CLASSES)[number]

const KEY_ID_LENGTH = 8
const MAX_CACHED_SENDERS = 1000
const encode = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url')
const decode = (text: string): Buffer => Buffer.from(text, 'base64url')

export const generatePrivateKey = (): string => encode(sodium.crypto_box_keypair().privateKey)
export const publicKeyOf = (privateKey: string): string =>
  encode(sodium.crypto_scalarmult_base(decode(privateKey)))
export const keyIdOf = (publicKeyOrSealed: string): string => publicKeyOrSealed.slice(0, KEY_ID_LENGTH)

export type Seal = (plaintext: string) => string

/**
 * A libsodium box from a throwaway key, written as `key id . sender . nonce . box`. The sender is made once per
 * sealer, not per value, which takes the key exchange off the path of every message.
 */
export function sealerFor(publicKey: string): Seal {
  const sender = sodium.crypto_box_keypair()
  const shared = sodium.crypto_box_beforenm(decode(publicKey), sender.privateKey)
  const prefix = `${keyIdOf(publicKey)}.${encode(sender.publicKey)}`
  return (plaintext) => {
    const nonce = crypto.getRandomValues(new Uint8Array(sodium.crypto_box_NONCEBYTES))
    return `${prefix}.${encode(nonce)}.${encode(sodium.crypto_box_easy_afternm(Buffer.from(plaintext), nonce, shared))}`
  }
}

export function openerFor(privateKey: string): (sealed: string) => string {
  const sharedBySender = new Map<string, Uint8Array>()
  return (sealed) => {
    const [, sender = '', nonce = '', box = ''] = sealed.split('.')
    if (sharedBySender.size > MAX_CACHED_SENDERS) sharedBySender.clear()
    const shared =
      sharedBySender.get(sender) ?? sodium.crypto_box_beforenm(decode(sender), decode(privateKey))
    sharedBySender.set(sender, shared)
    return Buffer.from(sodium.crypto_box_open_easy_afternm(decode(box), decode(nonce), shared)).toString()
  }
}
