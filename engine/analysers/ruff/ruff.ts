import type { Subject } from '../analysis'
import type { Report } from '../jobs'

export const analyseWithRuff = (_subject: Subject): Report => ({ matches: [], defects: [], parser: 'none' })
