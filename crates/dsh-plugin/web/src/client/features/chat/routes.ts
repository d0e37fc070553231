// The models that a chat's setup starts with.
import type { Routes } from '../../../generated'

const FIRST_CHOICE = 2
const LAST_ROUTES = 'dshx.chat.routes'

export const rememberRoutes = (routes: string[]) => localStorage.setItem(LAST_ROUTES, routes.join('\n'))

/** A route that is not yet chosen, of the first one's provider if it has another. */
export function another(chosen: string[], { routes, default: usual }: Routes): string {
  const all = routes.map((route) => `${route.provider}/${route.model}`)
  const first = chosen[0] ?? usual ?? all[0] ?? ''
  const unused = [first, ...all].filter(
    (id) => !chosen.some((route) => route.split('@')[0] === id.split('@')[0]),
  )
  return unused.find((id) => id.split('/')[0] === first.split('/')[0]) ?? unused[0] ?? first
}

export function firstChoice(known: Routes): string[] {
  const remembered = (localStorage.getItem(LAST_ROUTES) ?? '').split('\n')
  const chosen = remembered.filter((route) => known.providers.includes(route.split('/')[0] ?? ''))
  if (chosen.length > 0) return chosen
  while (chosen.length < FIRST_CHOICE) chosen.push(another(chosen, known))
  return chosen
}

export const modelOf = (route: string) => route.replace(/^[^/]*\//, '')
