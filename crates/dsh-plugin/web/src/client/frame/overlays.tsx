// The browser's own popover and dialog, which bring the top layer, Escape and focus handling.
import { type ReactNode, type SyntheticEvent, useEffect, useId, useRef, useState } from 'react'
import { Button } from './controls'
import { useText } from './locale'
import { text } from './text'

const MARGIN = 8

/** Keeps the composer, which these may sit inside, from taking their keys and clicks. */
const stop = (event: SyntheticEvent) => event.stopPropagation()
const contained = { onKeyDown: stop, onMouseDown: stop, onPointerDown: stop, onClick: stop, onPaste: stop }

/** Puts the panel on the roomier side of its button, inside the window. */
function place(panel: HTMLElement, button: DOMRect, width: number): void {
  const above = button.top > innerHeight - button.bottom
  const left = button.left + button.width / 2 - width / 2
  Object.assign(panel.style, {
    width: `${Math.min(width, innerWidth - 2 * MARGIN)}px`,
    left: `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`,
    top: above ? 'auto' : `${button.bottom + MARGIN}px`,
    bottom: above ? `${innerHeight - button.top + MARGIN}px` : 'auto',
    maxHeight: `${(above ? button.top : innerHeight - button.bottom) - 2 * MARGIN}px`,
  })
}

interface PopoverProps {
  /** The accessible name of both the button and the panel. */
  label: string
  /** What the button shows, if not the label. */
  trigger?: ReactNode
  /** Shows the button as switched on. */
  active?: boolean
  width?: number
  /** Rendered only while the panel is open. */
  children: ReactNode
}

export function Popover({ label, trigger, active, width = 360, children }: PopoverProps) {
  const id = useId()
  const button = useRef<HTMLButtonElement>(null)
  const panel = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState(false)
  useEffect(() => {
    const element = panel.current
    if (!element) return
    element.popover = 'auto'
    button.current?.setAttribute('popovertarget', id)
    const toggle = (event: ToggleEvent) => setOpen(event.newState === 'open')
    element.addEventListener('beforetoggle', toggle)
    return () => element.removeEventListener('beforetoggle', toggle)
  }, [id])
  useEffect(() => {
    const element = panel.current
    const follow = () =>
      element && button.current && place(element, button.current.getBoundingClientRect(), width)
    element?.addEventListener('beforetoggle', follow)
    if (open) addEventListener('resize', follow)
    return () => {
      element?.removeEventListener('beforetoggle', follow)
      removeEventListener('resize', follow)
    }
  }, [open, width])
  return (
    <>
      <button
        ref={button}
        type="button"
        className="dshx-trigger"
        data-active={active || undefined}
        aria-label={label}
        aria-haspopup="dialog"
        aria-expanded={open}
      >
        {trigger ?? label}
      </button>
      <div ref={panel} id={id} className="dshx dshx-popover" role="dialog" aria-label={label} {...contained}>
        {open && children}
      </div>
    </>
  )
}

interface DialogProps {
  title: string
  /** Fills the window. */
  wide?: boolean
  /** Beside the title. */
  actions?: ReactNode
  onClose(): void
  children: ReactNode
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, actions, onClose, children }: DialogProps) {
  const t = useText(text)
  const dialog = useRef<HTMLDialogElement>(null)
  useEffect(() => {
    dialog.current?.showModal()
    dialog.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus()
  }, [])
  return (
    <dialog
      ref={dialog}
      className="dshx dshx-dialog"
      data-wide={wide || undefined}
      aria-label={title}
      onClose={(event) => event.target === dialog.current && onClose()}
      {...contained}
    >
      <header>
        <h2>{title}</h2>
        {actions && <div className="dshx-row">{actions}</div>}
        <Button variant="ghost" aria-label={t('close')} onClick={() => dialog.current?.close()}>
          ✕
        </Button>
      </header>
      <div className="dshx-dialog-body">{children}</div>
    </dialog>
  )
}
