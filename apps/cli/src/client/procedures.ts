// Never run. The compiler writes out the type of `procedures` in full, and that is the declaration which ships:
// it names nothing of Waggle's, tRPC's or Prisma's, so a script needs none of them.
import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server'
import type { AppRouter } from '@waggle/web/api'

/** The same type with no name left in it: boxing takes a union apart. The depth bounds recursive types. */
type Spelt<Type, Depth extends 0[] = []> = Depth['length'] extends 12 ? unknown : Unboxed<Boxed<Type>, Depth>

type Boxed<Union> = Union extends unknown ? { held: Union } : never

type Unboxed<Box, Depth extends 0[]> = Box extends { held: infer Type }
  ? Type extends readonly (infer Item)[]
    ? Spelt<Item, [...Depth, 0]>[]
    : Type extends object
      ? { [Key in keyof Type as `${Key & string}`]: Spelt<Type[Key], [...Depth, 0]> }
      : Type
  : never

type Inputs = inferRouterInputs<AppRouter>
type Outputs = inferRouterOutputs<AppRouter>
type Routers = AppRouter['_def']['record']

declare function spell(): {
  [Group in keyof Inputs]: {
    [Name in keyof Inputs[Group] & keyof Outputs[Group] & keyof Routers[Group]]: {
      [Verb in Routers[Group][Name] extends { _def: { type: 'query' } } ? 'query' : 'mutate']: (
        input: Spelt<Inputs[Group][Name]>,
        options?: { signal?: AbortSignal },
      ) => Promise<Spelt<Outputs[Group][Name]>>
    }
  }
}

export const procedures = spell()
