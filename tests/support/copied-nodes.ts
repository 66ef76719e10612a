import { type ArtifactNode, type Kind, nodeTypeOf } from '@waggle/design/practice'

/** The nodes that many times over, each copy referring only to itself. */
export function copied(kind: Kind, nodes: ArtifactNode[], copies: number): ArtifactNode[] {
  return Array.from({ length: copies }, (_, copy) =>
    nodes.map((node) => {
      const fields = { ...node.fields }
      for (const field of nodeTypeOf(kind, node).fields) {
        const value = fields[field.name]
        if ('to' in field && value)
          fields[field.name] = Array.isArray(value) ? value.map((id) => `${id}-${copy}`) : `${value}-${copy}`
      }
      return { ...node, id: `${node.id}-${copy}`, fields }
    }),
  ).flat()
}
