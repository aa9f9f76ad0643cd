import type { Analysis, Subject } from '../analysis'

export async function analyseWithAstGrep(_subject: Subject): Promise<Pick<Analysis, 'matches' | 'defects' | 'parser'>> {
  return { matches: [], defects: [], parser: 'none' }
}
