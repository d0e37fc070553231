// The Prices tab: the user's own prices, over those of the list that dshx ships.
import { useState } from 'react'
import { Button, TextInput, useRoutes, useText } from '../../frame'
import { useDraft, useSetting, useSettings } from './draft'
import { SettingAdder } from './fields'
import { text } from './text'

const KINDS = ['input', 'cached', 'cache_write', 'output'] as const

export function PricesTab() {
  const t = useText(text)
  const { view } = useDraft()
  const setting = useSettings()
  const known = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`)
  // A row is in the draft only once it has a price.
  const [added, setAdded] = useState<string[]>([])
  const priced = Object.keys(setting<object>('prices').value).filter((route) => !added.includes(route))
  const routes = [...new Set([...known, ...priced, ...added])]
  const add = (route: string) => {
    if (!/^[^\s/@:]+\/[^\s]+$/.test(route)) return t('badRoute')
    if (routes.includes(route)) return t('routeListed')
    setAdded([...added, route])
    return undefined
  }
  const remove = (route: string) => {
    setting(['prices', route]).set(null)
    setAdded(added.filter((other) => other !== route))
  }
  return (
    <div>
      <p className="dshx-muted">{t('pricesHint', { list: view.price_list })}</p>
      {routes.map((route) => (
        <PriceRow key={route} route={route} stays={known.includes(route)} onRemove={() => remove(route)} />
      ))}
      <SettingAdder label={t('otherRoute')} action={t('add')} placeholder="provider/model" onAdd={add} />
    </div>
  )
}

/** A route of DSH's `stays` in the list when its price is taken away. */
function PriceRow({ route, stays, onRemove }: { route: string; stays: boolean; onRemove(): void }) {
  const t = useText(text)
  const listed = useDraft().view.listed_prices[route]
  const setting = useSettings()
  const isOwn = useSetting(['prices', route]).value !== undefined
  const cells = KINDS.map((kind) => {
    const label = `${route}: ${t(kind)}`
    return { kind, label, ...setting<number | string | null>(['prices', route, kind], label) }
  })
  // The list fills in nothing once the user has given both of the rates that a cost needs.
  const isComplete = cells.every(({ kind, value }) => kind.startsWith('cache') || String(value ?? '') !== '')
  const inherited = isComplete ? undefined : listed
  const removal = stays ? 'clearPrice' : 'removePrice'
  return (
    <div className="dshx-price">
      <div className="dshx-row">
        <code className="dshx-code dshx-grow">{route}</code>
        {listed && !isOwn && <small>{t('listPrice')}</small>}
        {(isOwn || !stays) && (
          <Button variant="ghost" aria-label={`${t(removal)} ${route}`} onClick={onRemove}>
            {t(removal)}
          </Button>
        )}
      </div>
      <div className="dshx-price-fields">
        {cells.map(({ kind, label, value, error, type }) => (
          <div key={kind}>
            <small aria-hidden>{t(kind)}</small>
            <TextInput
              inputMode="decimal"
              placeholder={String(inherited?.[kind] ?? '–')}
              aria-label={label}
              aria-invalid={error !== undefined}
              value={value ?? ''}
              onChange={type}
            />
          </div>
        ))}
      </div>
      {cells.map(
        ({ kind, error }) =>
          error && (
            <small key={kind} role="alert">
              {t('fieldError', { field: t(kind), error })}
            </small>
          ),
      )}
    </div>
  )
}
