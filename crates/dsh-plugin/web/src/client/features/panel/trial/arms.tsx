// The arms of a new trial.
import { Button, useText } from '../../../frame'
import { type AgentChoice, AgentField, freshModel, specOf, useModels } from '../agent'
import { text } from './text'

const MAX_ARMS = 16

interface ArmsProps {
  arms: AgentChoice[]
  /** Each runs twice: with some files, and without. */
  hasTwins: boolean
  onChange(arms: AgentChoice[]): void
}

export function ArmFields({ arms, hasTwins, onChange }: ArmsProps) {
  const t = useText(text)
  const fresh = freshModel(useModels(), arms.map(specOf))
  const most = hasTwins ? MAX_ARMS / 2 : MAX_ARMS
  const labelOf = (index: number) =>
    arms.length === 2 && !hasTwins ? t(index === 0 ? 'baseline' : 'candidate') : t('arm', { n: index + 1 })
  const remover = (index: number) => (
    <Button
      variant="ghost"
      className="dshx-panel-remove"
      aria-label={t('remove', { label: labelOf(index) })}
      onClick={(event) => event.detail < 2 && onChange(arms.filter((_, at) => at !== index))}
    >
      ✕
    </Button>
  )
  return (
    <>
      <div className="dshx-panel-fields">
        {arms.map((arm, index) => (
          <AgentField
            // biome-ignore lint/suspicious/noArrayIndexKey: an arm is known by its place, and its field has no state
            key={index}
            label={labelOf(index)}
            agent={arm}
            firstModel={fresh.name}
            action={arms.length > 1 && remover(index)}
            onChange={(changed) => onChange(arms.map((it, at) => (at === index ? changed : it)))}
          />
        ))}
      </div>
      <div className="dshx-row">
        <Button disabled={arms.length >= most} onClick={() => onChange([...arms, fresh])}>
          {t('addArm')}
        </Button>
        <small className="dshx-muted">{t('armsHint', { most })}</small>
      </div>
    </>
  )
}
