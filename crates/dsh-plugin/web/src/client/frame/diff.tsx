import type { DiffLine } from '../../generated'

/** One file's changes, with the line numbers of both sides. */
export function DiffTable({ path, lines }: { path: string; lines: DiffLine[] }) {
  return (
    <table className="dshx-diff dshx-code">
      <caption>{path}</caption>
      <tbody>
        {lines.map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines have no id, and are never reordered
          <tr key={index} data-kind={line.kind}>
            <td>{line.old}</td>
            <td>{line.new}</td>
            <td>{line.text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
