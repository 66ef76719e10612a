import { memo, type ReactNode } from 'react'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { Gradually } from '@/components/ui/gradually.tsx'
import { Scroller } from '@/components/ui/table.tsx'

const COMPONENTS: Components = {
  h1: ({ children }) => <h3 className="text-lg font-semibold">{children}</h3>,
  h2: ({ children }) => <h4 className="mt-3 border-t pt-4 font-semibold">{children}</h4>,
  code: ({ children }) => <code className="text-xs">{children}</code>,
  table: ({ node, children }) => (
    <Scroller label={`Table at line ${node?.position?.start.line}`}>
      <table className="text-left wrap-normal">{children}</table>
    </Scroller>
  ),
  th: ({ children }) => (
    <th className="border bg-sunken/60 px-2.5 py-1 text-xs font-medium whitespace-nowrap text-muted">
      {children}
    </th>
  ),
  td: ({ children }) => <td className="border px-2.5 py-1 align-top">{children}</td>,
}

/** Drawn with the libraries that Buzz Desktop uses. */
export const IndexText = memo(
  ({ markdown }: { markdown: string }): ReactNode => (
    <div className="flex flex-col gap-3 p-4 wrap-anywhere">
      <Gradually items={markdown.split('\n')} first={200} unit="lines">
        {(lines) => (
          <Markdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
            {lines.join('\n')}
          </Markdown>
        )}
      </Gradually>
    </div>
  ),
)
