import { useEffect } from 'react'

const REFRESH_MS = 3000

/** A terminal cannot tell the page of its rounds and trials. */
export function usePolling(reload: () => void, isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted) return
    const timer = setInterval(() => document.hidden || reload(), REFRESH_MS)
    return () => clearInterval(timer)
  }, [reload, isWanted])
}
