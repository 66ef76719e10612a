// @ts-check
// JavaScript, since a worker thread has to load this and `signature-thread.js` as they lie, in tests too.
import { verifySchnorr } from 'tiny-secp256k1'

/** @type {(hash: Uint8Array, pubkey: string, sig: string) => boolean} */
export const verifySignature = (hash, pubkey, sig) => {
  try {
    return verifySchnorr(hash, Buffer.from(pubkey, 'hex'), Buffer.from(sig, 'hex'))
  } catch {
    // The library throws for a key that is off the curve and for a signature out of range.
    return false
  }
}
