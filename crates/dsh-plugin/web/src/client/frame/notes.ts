// The libraries write their notes and refusals in English. These are the ones that users meet often.
import { type Language, useLanguage } from './locale'
import chinese from './notes.zh.json'

/** Longer lines are output of some program, and would make the patterns slow. */
const MAX_LINE = 2000

const known = Object.entries(chinese).map(([en, zh]) => {
  const parts = en.split('{}').map((part) => part.replace(/[^\w\s]/g, '\\$&'))
  return { pattern: new RegExp(`^${parts.join('(.+?)')}$`), zh }
})

function reword(line: string, language: Language): string {
  for (const { pattern, zh } of line.length > MAX_LINE ? [] : known) {
    const values = pattern.exec(line)?.slice(1)
    if (!values) continue
    if (language === 'en') return line.replace(/^(?!dshx)./, (first) => first.toUpperCase())
    return zh.replace(/\{\}/g, () => reword(values.shift() ?? '', language))
  }
  return line
}

/** Puts each line of the sidecar's text in the page's language, where that line is known. */
export function useNotes(): (text: string) => string {
  const language = useLanguage()
  return (text) => text.replace(/.+/g, (line) => reword(line, language))
}
