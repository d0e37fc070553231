// Rows of the settings page, each bound to one key of config.toml.
import { type ReactNode, useId, useState } from 'react'
import { Button, RouteSelect, Select, Switch, TextInput } from '../../frame'
import { type SettingName, useSetting } from './draft'

interface FieldProps {
  name: SettingName
  label: string
  hint?: ReactNode
}

interface RowProps extends Omit<FieldProps, 'name'> {
  error?: string
  /** Puts the control under its label, at full width. */
  wide?: boolean
  children(described: {
    'aria-label': string
    'aria-describedby': string
    'aria-invalid': boolean
  }): ReactNode
}

/** The layout of a row, for controls of a tab's own. */
export function SettingRow({ label, hint, error, wide, children }: RowProps) {
  const id = useId()
  return (
    <div className="dshx-setting" data-wide={wide || undefined}>
      <div>
        <span>{label}</span>
        <div id={id}>
          {hint && <small>{hint}</small>}
          {error && <small role="alert">{error}</small>}
        </div>
      </div>
      <div>
        {children({ 'aria-label': label, 'aria-describedby': id, 'aria-invalid': error !== undefined })}
      </div>
    </div>
  )
}

export function SettingGroup({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="dshx-setting-group" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}

interface TextProps extends FieldProps {
  placeholder?: string
  wide?: boolean
  code?: boolean
  rows?: number
}

/** Text, a number or a duration. Emptied, it goes back to its default. */
export function SettingText({ name, placeholder, code, rows, ...row }: TextProps) {
  const setting = useSetting<string | number | null | undefined>(name, row.label)
  return (
    <SettingRow wide={rows !== undefined} {...row} error={setting.error}>
      {(described) => (
        <TextInput
          {...described}
          code={code}
          rows={rows}
          value={setting.value ?? ''}
          placeholder={placeholder ?? String(setting.default ?? '')}
          onChange={setting.type}
        />
      )}
    </SettingRow>
  )
}

/** A list of texts, one to a line. */
export function SettingList({ name, placeholder, ...row }: FieldProps & { placeholder?: string }) {
  const setting = useSetting<string[] | null | undefined>(name, row.label)
  const [typed, setTyped] = useState('')
  const items = (text: string) => text.split('\n').flatMap((line) => line.trim() || [])
  const current = (setting.value ?? []).join('\n')
  const change = (text: string) => {
    setTyped(text)
    setting.set(items(text))
  }
  return (
    <SettingRow {...row} error={setting.error}>
      {(described) => (
        <TextInput
          {...described}
          code
          rows={2}
          placeholder={placeholder}
          // What was typed keeps its blank line, for as long as it still means the list.
          value={items(typed).join('\n') === current ? typed : current}
          onChange={change}
        />
      )}
    </SettingRow>
  )
}

export function SettingSwitch({ name, ...row }: FieldProps) {
  const setting = useSetting<boolean>(name, row.label)
  const label = <span className="dshx-unseen">{row.label}</span>
  return (
    <SettingRow {...row} error={setting.error}>
      {() => <Switch label={label} checked={setting.value} onChange={setting.set} />}
    </SettingRow>
  )
}

/** An option with the empty value unsets the key. */
export function SettingSelect({
  name,
  options,
  ...row
}: FieldProps & { options: { value: string; label: string }[] }) {
  const setting = useSetting<string | null | undefined>(name, row.label)
  return (
    <SettingRow {...row} error={setting.error}>
      {(described) => (
        <Select {...described} options={options} value={setting.value ?? ''} onChange={setting.type} />
      )}
    </SettingRow>
  )
}

/** One of DSH's routes, with its effort. `none` names the unset value. */
export function SettingRoute({ name, none, ...row }: FieldProps & { none?: string }) {
  const setting = useSetting<string | null | undefined>(name, row.label)
  return (
    <SettingRow wide {...row} error={setting.error}>
      {() => (
        <RouteSelect label={row.label} none={none} value={setting.value ?? ''} onChange={setting.type} />
      )}
    </SettingRow>
  )
}

interface AdderProps extends Omit<FieldProps, 'name'> {
  action: string
  placeholder?: string
  /** Returns why the name is refused, if it is. */
  onAdd(name: string): string | undefined
}

/** Takes the name of a new entry, such as a profile or a route. */
export function SettingAdder({ action, placeholder, onAdd, ...row }: AdderProps) {
  const [{ typed, error }, setState] = useState<{ typed: string; error?: string }>({ typed: '' })
  const add = () => {
    const error = typed.trim() ? onAdd(typed.trim()) : undefined
    setState({ typed: error ? typed : '', error })
  }
  return (
    <SettingRow wide {...row} error={error}>
      {(described) => (
        <div className="dshx-row dshx-grow">
          <div className="dshx-grow">
            <TextInput
              {...described}
              code
              placeholder={placeholder}
              value={typed}
              onChange={(typed) => setState({ typed })}
              onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && add()}
            />
          </div>
          <Button onClick={add}>{action}</Button>
        </div>
      )}
    </SettingRow>
  )
}
