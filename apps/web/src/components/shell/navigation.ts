import type { CallerDescription, Permission } from '@waggle/access'
import {
  Activity,
  BellRing,
  Boxes,
  Cpu,
  FolderOpen,
  Handshake,
  Hexagon,
  House,
  Inbox,
  KeyRound,
  type LucideIcon,
  MessageCircleQuestion,
  Plug,
  Route,
  ScrollText,
  Send,
  ShieldCheck,
  Stethoscope,
  TriangleAlert,
  Users,
  Vault,
  Workflow,
} from 'lucide-react'

export const SECTIONS = ['Operations', 'Configuration', 'Access'] as const

export interface Destination {
  href: string
  label: string
  icon: LucideIcon
  /** Without one it stands above the sections. */
  section?: (typeof SECTIONS)[number]
  /** The single key that goes there. */
  key?: string
  permission?: Permission
  when?: (viewer: CallerDescription) => boolean
}

const OPERATIONS: Destination[] = [
  { href: '/inbox', label: 'Inbox', icon: Inbox, key: 'i' },
  { href: '/runs', label: 'Runs', icon: Workflow, key: 'r' },
  { href: '/governance', label: 'Governance', icon: ShieldCheck, key: 'g' },
  { href: '/outbox', label: 'Outbox', icon: Send, key: 'o' },
  { href: '/dead-letters', label: 'Dead letters', icon: TriangleAlert, key: 'd' },
  { href: '/health', label: 'Health', icon: Activity, key: 'e' },
  { href: '/why', label: 'Why not answered?', icon: MessageCircleQuestion, key: 'y' },
  { href: '/doctor', label: 'Doctor', icon: Stethoscope, key: 'c' },
]

/** The sidebar, the shortcuts and their help all come from this list. */
const DESTINATIONS: Destination[] = [
  { href: '/', label: 'Home', icon: House, key: 'h' },
  { href: '/projects', label: 'Projects', icon: FolderOpen, key: 'j', permission: 'design.read' },
  ...OPERATIONS.map(
    (page): Destination => ({ ...page, section: 'Operations', permission: 'operations.read' }),
  ),
  {
    href: '/buzz',
    label: 'Buzz',
    icon: Hexagon,
    section: 'Configuration',
    key: 'b',
    when: (viewer) => viewer.seesBuzzSettings,
  },
  {
    href: '/buzz/connect',
    label: 'Connect Buzz',
    icon: Hexagon,
    section: 'Configuration',
    key: 'b',
    permission: 'mappings.manage',
    when: (viewer) => !viewer.seesBuzzSettings,
  },
  {
    href: '/engagements',
    label: 'Engagements',
    icon: Handshake,
    section: 'Configuration',
    permission: 'mappings.manage',
  },
  {
    href: '/workflows',
    label: 'Workflows',
    icon: Route,
    section: 'Configuration',
    key: 'w',
    permission: 'workflows.manage',
  },
  {
    href: '/connectors',
    label: 'Connectors',
    icon: Plug,
    section: 'Configuration',
    key: 'n',
    permission: 'workflows.manage',
  },
  {
    href: '/models',
    label: 'Models',
    icon: Cpu,
    section: 'Configuration',
    key: 'm',
    permission: 'vault.manage',
  },
  { href: '/alerts', label: 'Alerts', icon: BellRing, section: 'Configuration', permission: 'vault.manage' },
  {
    href: '/vault',
    label: 'Vault',
    icon: Vault,
    section: 'Configuration',
    key: 'v',
    permission: 'vault.manage',
  },
  {
    href: '/apps',
    label: 'Apps',
    icon: Boxes,
    section: 'Configuration',
    key: 'a',
    permission: 'apps.manage',
  },
  { href: '/people', label: 'People', icon: Users, section: 'Access', key: 'p', permission: 'people.manage' },
  { href: '/keys', label: 'API keys', icon: KeyRound, section: 'Access', key: 'k' },
  {
    href: '/audit',
    label: 'Audit log',
    icon: ScrollText,
    section: 'Access',
    key: 'l',
    permission: 'audit.read',
  },
]

export const destinationsFor = (viewer: CallerDescription): Destination[] =>
  DESTINATIONS.filter(
    ({ permission, when }) =>
      (!permission || viewer.permissions.includes(permission)) && (when?.(viewer) ?? true),
  )

export const isWithin = (pathname: string, { href }: Destination): boolean =>
  pathname === href || pathname.startsWith(`${href}/`)
