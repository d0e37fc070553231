// Each candidate's new tests, on the base and on its rivals.
import type { CrossGrid } from '../../../generated'
import { Badge } from '../../frame'

const TONES: Record<string, 'success' | 'error' | undefined> = { good: 'success', bad: 'error' }

export function Cross({ grid: { caption, columns, rows } }: { grid: CrossGrid }) {
  return (
    <figure className="dshx-chat-cross">
      <figcaption className="dshx-muted">{caption}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td />
              {columns.map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ heading, cells }) => (
              <tr key={heading}>
                <th scope="row">{heading}</th>
                {cells.map(({ text, detail, tone }, index) => (
                  <td key={columns[index]}>
                    <Badge tone={TONES[tone]}>{text}</Badge>
                    {detail && <small>{detail}</small>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  )
}
