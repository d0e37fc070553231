// An answer in the chat. All of the expert's words are shown as plain text.
import type { Agreement, Consultation, ConsultCard, Envelope, Finding } from '../../../generated'
import { Badge, Button, format, Notice, openChild, type SessionProps, useLanguage } from '../../frame'
import { fieldsOf, type Named, useWords } from './words'

const VERDICTS = { pass: 'success', revise: 'warn', uncertain: 'neutral' } as const
const SEVERITIES = { blocker: 'error', high: 'error', medium: 'warn', low: 'neutral' } as const
/** The fields that are shown before the details are opened. */
const MAIN = ['recommendation', 'recommendations', 'proposed_shape']
const APART = ['kind', 'verdict', 'summary', 'findings']

interface Logged extends ConsultCard {
  /** The session that asked, which in a branch is another. Older cards do not say. */
  parent?: string
}

export function cardOf(meta: Record<string, unknown>): Logged | undefined {
  const { dshxConsult: card, dshxParent: parent } = meta as { dshxConsult?: ConsultCard; dshxParent?: string }
  return card && { ...card, parent }
}

export function Card({ sessionId, node }: SessionProps & { node: { data: Logged } }) {
  const { t } = useWords()
  const { question, answers, agreement, parent = sessionId } = node.data
  return (
    <section className="dshx dshx-consult-card" aria-label={t('title')}>
      <header>
        <strong>{t('title')}</strong>
        <span className="dshx-grow dshx-clip" title={question}>
          {question}
        </span>
      </header>
      {answers.map((answer) => (
        <Answer key={answer.meta.id ?? answer.role} answer={answer} session={parent} />
      ))}
      {agreement && <Common agreement={agreement} />}
      {answers.some((answer) => answer.ok) && <footer>{t('advice')}</footer>}
    </section>
  )
}

function Answer({ answer, session }: { answer: Consultation; session: string }) {
  const { t, label } = useWords()
  const { envelope, meta } = answer
  const child = /^[^:]+\//.test(meta.agent ?? '') ? meta.sessionId : null
  return (
    <article>
      <div className="dshx-row">
        <strong>{label(answer.role)}</strong>
        {envelope && <Badge tone={VERDICTS[envelope.verdict]}>{t(`verdict.${envelope.verdict}`)}</Badge>}
        <span className="dshx-grow" />
        {child && (
          <Button variant="ghost" onClick={() => openChild(session, child)}>
            {t('openChild')}
          </Button>
        )}
      </div>
      {envelope ? <Content envelope={envelope} /> : <Failure answer={answer} />}
      <Figures answer={answer} />
    </article>
  )
}

function Content({ envelope }: { envelope: Envelope }) {
  const { t } = useWords()
  const fields = fieldsOf(envelope).filter(([name, value]) => !APART.includes(name) && String(value))
  const rest = fields.filter(([name]) => !MAIN.includes(name))
  return (
    <>
      <p>{envelope.summary}</p>
      {envelope.kind === 'reviewer' &&
        envelope.findings.map((finding) => (
          <Defect key={finding.location + finding.evidence} finding={finding} />
        ))}
      <Fields fields={fields.filter(([name]) => MAIN.includes(name))} />
      {rest.length > 0 && (
        <details>
          <summary>{t('details')}</summary>
          <Fields fields={rest} />
        </details>
      )}
    </>
  )
}

function Defect({ finding: { severity, location, located, ...fields } }: { finding: Finding }) {
  const { t } = useWords()
  return (
    <div className="dshx-consult-finding">
      <div className="dshx-row">
        <Badge tone={SEVERITIES[severity]}>{t(`severity.${severity}`)}</Badge>
        <code className="dshx-code">{location}</code>
        {located && located !== 'found' && (
          <Badge tone={located === 'deleted' ? 'neutral' : 'warn'}>{t(`located.${located}`)}</Badge>
        )}
      </div>
      <Fields fields={fieldsOf(fields)} />
    </div>
  )
}

function Fields({ fields }: { fields: Named[] }) {
  const { t } = useWords()
  if (!fields.length) return null
  return (
    <dl>
      {fields.map(([name, value]) => (
        <div key={name}>
          <dt>{t(name)}</dt>
          <dd>
            <Value value={value} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

function Value({ value }: { value: unknown }) {
  if (typeof value !== 'object' || value === null) return <>{String(value)}</>
  if (!Array.isArray(value)) return <Fields fields={fieldsOf(value)} />
  return (
    <ul>
      {value.map((item) => (
        <li key={JSON.stringify(item)}>
          <Value value={item} />
        </li>
      ))}
    </ul>
  )
}

export function Failure({ answer }: { answer: Consultation }) {
  const { t, failure } = useWords()
  return (
    <>
      <Notice tone={answer.failure === 'aborted' ? 'neutral' : 'error'}>
        {failure(answer)}
        {answer.failure !== 'aborted' && (
          <Messages answer={answer} title={() => t('original')} texts={[answer.error ?? '']} />
        )}
      </Notice>
      {answer.raw && (
        <details>
          <summary>{t('raw')}</summary>
          <pre className="dshx-pre">{answer.raw}</pre>
        </details>
      )}
    </>
  )
}

interface MessagesProps {
  answer: Consultation
  texts: string[]
  /** Of those that are folded away. */
  title(count: number): string
}

/** A program's own message cannot be translated, so another language's page folds it away. */
function Messages({ answer, texts, title }: MessagesProps) {
  const language = useLanguage()
  const own: string[] = []
  const foreign: string[] = []
  for (const text of texts) {
    const words = answer.page_words?.find((it) => it.text === text)
    if (words || language === 'en') own.push(words?.[language] ?? text)
    else foreign.push(text)
  }
  const lines = (some: string[], lang: string) =>
    some.map((line) => (
      <div key={line} className="dshx-muted" lang={lang}>
        {line}
      </div>
    ))
  return (
    <>
      {lines(own, language)}
      {foreign.length > 0 && (
        <details>
          <summary>{title(foreign.length)}</summary>
          {lines(foreign, 'en')}
        </details>
      )}
    </>
  )
}

/** What a call took, and what a reader should know of it. */
export function Figures({ answer }: { answer: Consultation }) {
  const { t } = useWords()
  const { meta } = answer
  if (meta.id === null) return null
  const { input, cached, cache_write, output } = meta.tokens
  const tokens = [input, cached, cache_write, output].reduce((sum: number, count) => sum + (count ?? 0), 0)
  const figures = [
    meta.effectiveModel ?? meta.agent,
    meta.usedFallback && t('fellBack', { model: meta.originalModel ?? t('defaultModel') }),
    meta.usedRepair && t('repaired'),
    meta.numTurns !== null && t('turns', { count: meta.numTurns }),
    format.duration(meta.durationMs),
    tokens > 0 && t('tokens', { count: format.tokens(tokens) }),
    meta.costUsd === null ? t('costUnknown') : format.money(meta.costUsd),
  ]
  const parts = meta.coverage?.parts ?? 1
  const unread = meta.coverage?.unread.map((file) => file.path) ?? []
  const notes = [
    ...(parts > 1 ? [t('parts', { count: parts })] : []),
    ...(unread.length > 0 ? [t('unread', { paths: unread.join(', ') })] : []),
    ...meta.packetOverflow.map((cut) => t('cut', cut)),
    ...(meta.costUncapped ? [t('uncapped')] : []),
    ...(meta.containment?.readsWorkspaceOnly === false
      ? [
          t(
            meta.containment.runsNoHooks
              ? 'readsMore'
              : meta.containment.writesNothing
                ? 'command'
                : 'unconfined',
          ),
        ]
      : []),
  ]
  return (
    <div className="dshx-consult-figures">
      {[figures.filter(Boolean).join(' · '), ...notes].map((line) => (
        <div key={line}>{line}</div>
      ))}
      <Messages answer={answer} title={(count) => t('warnings', { count })} texts={meta.warnings} />
    </div>
  )
}

function Common({ agreement: { verdicts, places } }: { agreement: Agreement }) {
  const { t, label } = useWords()
  const groups = (['pass', 'revise', 'uncertain'] as const).flatMap((verdict) => {
    const members = verdicts[verdict]
    return members ? [{ verdict, members }] : []
  })
  if (groups.flatMap((group) => group.members).length < 2) return null
  return (
    <article>
      <strong>{t(groups.length === 1 ? 'agree' : 'differ')}</strong>
      {groups.map(({ verdict, members }) => (
        <div key={verdict} className="dshx-row">
          <Badge tone={VERDICTS[verdict]}>{t(`verdict.${verdict}`)}</Badge>
          {members.map(label).join(', ')}
        </div>
      ))}
      {places.map(({ location, by }) => {
        const members = Object.keys(by).map(label)
        return (
          <div key={location}>
            <code className="dshx-code">{location}</code>{' '}
            {t(members.length > 1 ? 'raisedBy' : 'raisedOnlyBy', { members: members.join(', ') })}
          </div>
        )
      })}
    </article>
  )
}
