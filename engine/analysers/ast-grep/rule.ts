import type { SgNode } from '@ast-grep/napi'
import type { Splice } from '../../../shared/edit'
import type { Span } from '../../workspace/splices'
import type { Advice, Subject } from '../analysis'

export interface Hit {
  readonly span: Span
  readonly fix?: readonly Splice[]
  /** Where the rule can say more about this match than about any. */
  readonly advice?: Partial<Advice>
}

export interface Rule extends Advice {
  readonly id: string
  find(root: SgNode, subject: Subject): readonly Hit[]
}
