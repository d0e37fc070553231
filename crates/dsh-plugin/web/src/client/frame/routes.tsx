import type { Routes } from '../../generated'
import { Select } from './controls'
import { useQuery } from './hooks'
import { useText } from './locale'
import { text } from './text'

/** The models and presets of the running DSH. */
export function useRoutes(): Routes | undefined {
  return useQuery('routes', null).data
}

interface RouteSelectProps {
  label: string
  /** `PROVIDER/MODEL[@EFFORT]`, or empty. */
  value: string
  /** Offers the empty value under this name. */
  none?: string
  disabled?: boolean
  onChange(value: string): void
}

export function RouteSelect({ label, value, none, disabled, onChange }: RouteSelectProps) {
  const t = useText(text)
  const routes = (useRoutes()?.routes ?? []).map((route) => ({
    value: `${route.provider}/${route.model}`,
    label: `${route.name} · ${route.provider_name}`,
    efforts: route.efforts,
  }))
  const [, route = '', effort = ''] = /^(.*?)(?:@([\w-]+))?$/s.exec(value) ?? []
  const options = [...(none === undefined ? [] : [{ value: '', label: none }]), ...routes]
  // A saved route that DSH does not list must not look like another one.
  if (!options.some((option) => option.value === route)) options.push({ value: route, label: route })
  const listed = routes.find((option) => option.value === route)?.efforts ?? []
  const efforts = [...new Set(['', ...listed, effort])]
  return (
    <div className="dshx-route">
      <Select aria-label={label} value={route} options={options} disabled={disabled} onChange={onChange} />
      {efforts.length > 1 && (
        <Select
          aria-label={t('effort', { label })}
          value={effort}
          options={efforts.map((id) => ({ value: id, label: id || t('defaultEffort') }))}
          disabled={disabled}
          onChange={(id) => onChange(id ? `${route}@${id}` : route)}
        />
      )}
    </div>
  )
}
