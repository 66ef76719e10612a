import type { TestRelay } from '@waggle/test-relay'
import type { Interface, Interfaces } from '../store/interfaces.ts'
import type { Product } from '../store/product.ts'
import type { Survey } from '../store/project.ts'

/** A running deployment of one size, on which features are timed. */
export interface Stage extends Product, Interfaces, Survey {
  relay: TestRelay
  /** How many there are here, of something that the large deployment has that many of. */
  scaled(count: number): number
  /** What is timed more than once counts with its median. */
  time<Result>(feature: string, through: Interface, action: () => Promise<Result>): Promise<Result>
}

export const INTERFACES: Interface[] = ['API', 'CLI', 'MCP']

export const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index))
