// @ts-check
import { parentPort } from 'node:worker_threads'
import { verifySignature } from './signatures.js'

parentPort?.on('message', (/** @type {[id: string, pubkey: string, sig: string][]} */ claims) =>
  parentPort?.postMessage(
    claims.map(([id, pubkey, sig]) => verifySignature(Buffer.from(id, 'hex'), pubkey, sig)),
  ),
)
