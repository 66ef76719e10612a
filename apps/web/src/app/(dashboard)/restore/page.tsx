import type { Metadata } from 'next'
import { guardedPage } from '@/http/pages.ts'
import { RestoreView } from './restore-view.tsx'

export const metadata: Metadata = { title: 'Restore' }

export default guardedPage('operations.read', RestoreView)
