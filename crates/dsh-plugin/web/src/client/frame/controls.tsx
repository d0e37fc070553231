// Native elements on DSH's tokens. DSH calls its own primitives unstable.
import {
  type ButtonHTMLAttributes,
  type InputHTMLAttributes,
  type KeyboardEvent,
  type ReactNode,
  type SelectHTMLAttributes,
  useId,
} from 'react'
import { useArming } from './arming'

export type Tone = 'neutral' | 'info' | 'success' | 'warn' | 'error'

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'outline' | 'ghost' | 'danger'
  /** It commits, pays or stops work, so it takes no click that was aimed elsewhere. `danger` implies it. */
  guarded?: boolean
}

export function Button({ variant = 'outline', guarded, className = '', ...rest }: ButtonProps) {
  const props = { className: `dshx-button ${className}`, 'data-variant': variant, ...rest }
  return guarded || variant === 'danger' ? <GuardedButton {...props} /> : <button type="button" {...props} />
}

function GuardedButton({ onClick, ...rest }: ButtonHTMLAttributes<HTMLButtonElement>) {
  return <button type="button" {...rest} {...useArming(`${rest.children} ${rest.disabled}`, onClick)} />
}

interface ToggleProps {
  label: ReactNode
  checked: boolean
  disabled?: boolean
  onChange(checked: boolean): void
}

export function Switch({ label, checked, disabled, onChange }: ToggleProps) {
  return (
    <button
      type="button"
      role="switch"
      className="dshx-switch"
      aria-checked={checked}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    >
      <span className="dshx-switch-track" />
      <span>{label}</span>
    </button>
  )
}

export function Checkbox({ label, onChange, ...rest }: ToggleProps) {
  return (
    <label className="dshx-checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      <span>{label}</span>
    </label>
  )
}

interface SelectProps<Value> extends Omit<SelectHTMLAttributes<HTMLSelectElement>, 'value' | 'onChange'> {
  value: Value
  options: { value: Value; label: string }[]
  onChange(value: Value): void
}

export function Select<Value extends string>({ options, onChange, ...rest }: SelectProps<Value>) {
  return (
    <select className="dshx-input" onChange={(event) => onChange(event.target.value as Value)} {...rest}>
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  )
}

interface TextInputProps
  extends Omit<InputHTMLAttributes<HTMLInputElement | HTMLTextAreaElement>, 'onChange'> {
  /** Makes it a text area of this height. */
  rows?: number
  code?: boolean
  onChange(value: string): void
}

export function TextInput({ code, onChange, ...rest }: TextInputProps) {
  const Element = rest.rows ? 'textarea' : 'input'
  return (
    <Element
      className={code ? 'dshx-input dshx-code' : 'dshx-input'}
      spellCheck={!code}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  )
}

/** Labels the one control inside it. */
export function Field(props: { label: string; hint?: ReactNode; error?: string; children: ReactNode }) {
  return (
    <div className="dshx-field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children */}
      <label>
        <span>{props.label}</span>
        {props.children}
      </label>
      {props.hint && <small>{props.hint}</small>}
      {props.error && <small role="alert">{props.error}</small>}
    </div>
  )
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="dshx-badge" data-tone={tone}>
      {children}
    </span>
  )
}

export function Notice({
  tone = 'neutral',
  action,
  children,
}: {
  tone?: Tone
  action?: ReactNode
  children: ReactNode
}) {
  return (
    <div className="dshx-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <div>{children}</div>
      {action}
    </div>
  )
}

/** An error. Its later lines keep their layout, as they may quote a file and point into it. */
export function Problem({ tone = 'error', children }: { tone?: Tone; children: string }) {
  const [first, ...rest] = children.split('\n')
  return (
    <Notice tone={tone}>
      {first}
      {rest.length > 0 && <pre className="dshx-pre dshx-quote">{rest.join('\n').trimEnd()}</pre>}
    </Notice>
  )
}

interface TabsProps<Id> {
  label: string
  tabs: { id: Id; label: string }[]
  value: Id
  onChange(id: Id): void
  /** The content of the selected tab. */
  children: ReactNode
}

export function Tabs<Id extends string>({ label, tabs, value, onChange, children }: TabsProps<Id>) {
  const prefix = useId()
  const move = (event: KeyboardEvent, from: number) => {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key]
    const tab = to === undefined ? undefined : tabs.at(to % tabs.length)
    if (!tab) return
    event.preventDefault()
    onChange(tab.id)
    document.getElementById(prefix + tab.id)?.focus()
  }
  return (
    <>
      <div className="dshx-tabs" role="tablist" aria-label={label}>
        {tabs.map((tab, index) => (
          <button
            key={tab.id}
            id={prefix + tab.id}
            type="button"
            role="tab"
            aria-selected={tab.id === value}
            tabIndex={tab.id === value ? 0 : -1}
            onClick={() => onChange(tab.id)}
            onKeyDown={(event) => move(event, index)}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={prefix + value}>
        {children}
      </div>
    </>
  )
}
