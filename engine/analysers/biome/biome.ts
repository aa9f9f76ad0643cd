import type { Subject } from '../analysis'
import type { Report } from '../jobs'

export const analyseWithBiome = (_subject: Subject): Report => ({ matches: [], defects: [], parser: 'none' })
