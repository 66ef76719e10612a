import clsx from 'clsx'
import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Link } from './link.tsx'

const VARIANTS = {
  primary: 'border-on-honey/15 bg-honey text-on-honey shadow-card hover:brightness-105',
  secondary: 'border-line-strong bg-surface text-ink shadow-card hover:bg-sunken',
  ghost: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
  danger: 'border-transparent bg-bad text-surface shadow-card hover:brightness-110',
}
const SIZES = { normal: 'h-8 px-3', small: 'h-7 px-2.5 text-xs', square: 'size-8' }

interface Look {
  variant?: keyof typeof VARIANTS
  size?: keyof typeof SIZES
  className?: string
}

export const buttonClass = ({ variant = 'secondary', size = 'normal', className }: Look): string =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap disabled:opacity-50',
    VARIANTS[variant],
    SIZES[size],
    className,
  )

type ButtonProps = ComponentProps<'button'> & Look & { icon?: LucideIcon; isBusy?: boolean }

export function Button({
  variant,
  size,
  className,
  icon: Icon,
  isBusy,
  onClick,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={buttonClass({ variant, size, className })}
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={isBusy || undefined}
      onClick={isBusy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {isBusy ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  )
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="ghost" size="square" aria-label={label} title={label} {...rest} />
}

type ButtonLinkProps = ComponentProps<typeof Link> & Look & { icon?: LucideIcon }

export function ButtonLink({
  variant,
  size,
  className,
  icon: Icon,
  children,
  ...rest
}: ButtonLinkProps): ReactNode {
  return (
    <Link className={buttonClass({ variant, size, className })} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  )
}
