import { Cell } from '../../frame'

/** A cell that lasts as long as the browser's tab, through reloads. Rename it when its shape changes. */
export function remembered<T extends object>(name: string, initial: T): Cell<T> {
  const key = `dshx.panel.${name}`
  const cell = new Cell(initial)
  // Storage may be switched off or full. The cell then lasts as long as the page.
  try {
    cell.set({ ...initial, ...JSON.parse(sessionStorage.getItem(key) ?? '{}') })
  } catch {}
  cell.subscribe(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(cell.value))
    } catch {}
  })
  return cell
}
