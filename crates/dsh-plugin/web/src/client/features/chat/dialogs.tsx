// The dialog that a round has open. It outlives the button that opened it, as the round moves on.
import type { BoardView, Round, TurnRef } from '../../../generated'
import { AdoptionDialog } from './adoption'
import { FilesDialog } from './files'
import { FollowUpDialog, RecheckDialog, ResumeDialog } from './further'

/** A `label` may name a turn, as `a@2` does. */
export type Opened =
  | { kind: 'files'; label: string; from?: string; path?: string }
  | { kind: 'adoption'; label: string }
  | { kind: 'follow_up'; labels: string[] }
  | { kind: 'recheck' | 'resume' }

interface DialogsProps {
  opened: Opened | undefined
  turn: TurnRef
  round: Round
  view: BoardView
  onClose(): void
}

export function Dialogs({ opened, ...props }: DialogsProps) {
  switch (opened?.kind) {
    case 'files':
      return <FilesDialog {...props} first={opened} />
    case 'adoption': {
      const run = props.round.candidates.find(({ label }) => label === opened.label.split('@')[0])
      return run && <AdoptionDialog {...props} run={run} label={opened.label} />
    }
    case 'follow_up':
      return <FollowUpDialog {...props} labels={opened.labels} />
    case 'recheck':
      return <RecheckDialog {...props} />
    case 'resume':
      return <ResumeDialog {...props} />
    default:
      return null
  }
}
