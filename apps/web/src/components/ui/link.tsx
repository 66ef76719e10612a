import NextLink from 'next/link'
import type { ComponentProps, ReactNode } from 'react'

/** Every page is rendered for its request, so prefetching would cost the server one for each link in sight. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, 'prefetch'>): ReactNode {
  return <NextLink {...props} prefetch={false} />
}
