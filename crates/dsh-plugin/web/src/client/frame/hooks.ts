import { useCallback, useEffect, useRef, useState } from 'react'
import type { Calls, Pushes } from '../../generated'
import { messageOf, type Status } from '../../status'
import { useCell } from './cell'
import { call, onPush, status } from './connection'
import { useLanguage } from './locale'

export function useStatus(): Status {
  return useCell(status)
}

export function usePush<Topic extends keyof Pushes>(
  topic: Topic | undefined,
  listener: (value: Pushes[Topic]) => void,
): void {
  const latest = useRef(listener)
  latest.current = listener
  useEffect(() => topic && onPush(topic, (value) => latest.current(value)), [topic])
}

export interface Query<Data> {
  data: Data | undefined
  error: string | undefined
  reload(): void
}

/**
 * The result of a call, asked again after a reconnection, a change of language, and each push on
 * `topic` that `concerns` it. With `params` undefined it asks nothing.
 */
export function useQuery<Method extends keyof Calls, Topic extends keyof Pushes>(
  method: Method,
  params: Calls[Method]['params'] | undefined,
  topic?: Topic,
  concerns: (value: Pushes[Topic]) => boolean = () => true,
): Query<Calls[Method]['result']> {
  const request = params === undefined ? undefined : JSON.stringify([method, params])
  const [answer, setAnswer] = useState<{ request: string; data?: Calls[Method]['result']; error?: string }>()
  const ask = useRef(() => {})
  const connection = useStatus()
  const language = useLanguage()

  // biome-ignore lint/correctness/useExhaustiveDependencies: answers are in the page's language
  useEffect(() => {
    if (request === undefined || connection.kind !== 'active') return
    // One call at a time, so answers keep their order and a burst of pushes costs one more call.
    let [current, asking, stale] = [true, false, false]
    ask.current = async () => {
      stale = true
      if (asking) return
      asking = true
      while (stale && current) {
        stale = false
        const outcome = await call(...(JSON.parse(request) as [Method, Calls[Method]['params']])).then(
          (data) => ({ data }),
          (error) => ({ error: messageOf(error) }),
        )
        if (current)
          setAnswer((old) => ({ request, data: old?.request === request ? old.data : undefined, ...outcome }))
      }
      asking = false
    }
    ask.current()
    return () => {
      current = false
    }
  }, [request, connection, language])

  const reload = useCallback(() => ask.current(), [])
  usePush(topic, (value) => concerns(value) && reload())
  const own = answer?.request === request ? answer : undefined
  return { data: own?.data, error: own?.error, reload }
}

export interface Action {
  /** Resolves to undefined if the work failed. */
  run<Result>(work: () => Promise<Result>): Promise<Result | undefined>
  busy: boolean
  error: string | undefined
}

/** The state of something that a button starts. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false, error: undefined })
  const run = useCallback(async <Result>(work: () => Promise<Result>) => {
    setState({ busy: true, error: undefined })
    try {
      const result = await work()
      setState({ busy: false, error: undefined })
      return result
    } catch (error) {
      setState({ busy: false, error: messageOf(error) })
      return undefined
    }
  }, [])
  return { run, ...state }
}
