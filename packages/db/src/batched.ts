import DataLoader from 'dataloader'
import type { Database } from './index.ts'

const MAX_BATCH = 100

/** Turns the calls that runs make side by side, in one turn of the event loop, into one. `answer` keeps their order. */
export function batched<Item, Result>(
  answer: (db: Database, items: readonly Item[]) => Promise<Result[]>,
): (db: Database, item: Item) => Promise<Result> {
  const loaders = new WeakMap<Database, DataLoader<Item, Result>>()
  return (db, item) => {
    const loader =
      loaders.get(db) ??
      new DataLoader((items: readonly Item[]) => answer(db, items), {
        cache: false,
        maxBatchSize: MAX_BATCH,
        batchScheduleFn: setImmediate,
      })
    loaders.set(db, loader)
    return loader.load(item)
  }
}
