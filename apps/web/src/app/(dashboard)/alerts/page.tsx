import type { Metadata } from 'next'
import { guardedPage } from '@/http/pages.ts'
import { Alerts } from './alerts.tsx'

export const metadata: Metadata = { title: 'Alerts' }

export default guardedPage('vault.manage', Alerts)
