// The order of a round's cards. The user's choice holds for every round.
import type { BoardView, Round } from '../../../generated'
import { Cell, useCell } from '../../frame'

const KEY = 'dshx.chat.rankOrder'
const choice = new Cell<boolean | undefined>(undefined)

export function cardsOf(round: Round, view: BoardView) {
  return round.candidates.flatMap((run, index) => {
    const shown = view.candidates[index]
    return shown ? [{ run, shown }] : []
  })
}

export function useRankOrder(round: Round, view: BoardView) {
  const isByRank = useCell(choice) ?? localStorage.getItem(KEY) === 'true'
  const cards = cardsOf(round, view)
  const rank = ({ shown }: (typeof cards)[number]) => shown.place?.rank ?? cards.length + 1
  return {
    cards: isByRank ? cards.toSorted((a, b) => rank(a) - rank(b)) : cards,
    isRanked: cards.length > 1 && cards.some(({ shown }) => shown.place),
    isByRank,
    setByRank(isOn: boolean) {
      localStorage.setItem(KEY, String(isOn))
      choice.set(isOn)
    },
  }
}
