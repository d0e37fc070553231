// The build's type check fails if either of these mistakes stops being one.
import { dictionary } from './locale'

// @ts-expect-error: the Chinese text is missing
dictionary({ save: 'Save', reset: 'Reset' }, { save: '保存' })
// @ts-expect-error: the English text is missing
dictionary({ save: 'Save' }, { save: '保存', reset: '重置' })
