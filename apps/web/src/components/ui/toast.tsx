'use client'
import { CircleAlert, CircleCheck } from 'lucide-react'
import { createContext, type ReactNode, useCallback, useEffect, useState } from 'react'
import { useRequired } from '@/client/required-context.ts'

type Show = (text: string, tone?: 'good' | 'bad') => void

const ToastContext = createContext<Show | null>(null)

export const useToast = (): Show => useRequired(ToastContext)

/** Shows the latest message only, and never takes a click or a key meant for the page. */
export function Toaster({ children }: { children: ReactNode }): ReactNode {
  const [toast, setToast] = useState<{ text: string; isBad: boolean } | null>(null)
  const show = useCallback<Show>((text, tone) => setToast({ text, isBad: tone === 'bad' }), [])
  useEffect(() => {
    const timer = setTimeout(() => setToast(null), toast?.isBad ? 10_000 : 5000)
    return () => clearTimeout(timer)
  }, [toast])
  return (
    <>
      <ToastContext value={show}>{children}</ToastContext>
      <div
        role="status"
        aria-live="polite"
        className="pointer-events-none fixed inset-x-4 bottom-16 z-50 mx-auto w-fit max-w-sm"
      >
        {toast && (
          <p className="flex gap-2.5 rounded-lg border bg-surface px-3.5 py-3 shadow-float wrap-anywhere motion-safe:animate-arrive">
            {toast.isBad ? (
              <CircleAlert className="mt-0.5 text-bad" />
            ) : (
              <CircleCheck className="mt-0.5 text-good" />
            )}
            {toast.text}
          </p>
        )}
      </div>
    </>
  )
}
