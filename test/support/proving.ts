import { edit, problem, report, reviewWith, scriptedModel } from './scripted-model'

/** Reviews with a model that blames `quote`, writes these programs in turn, and offers these fixes in turn. */
export async function proveWith(input, { file = '', quote, programs, fixes = [], ...script }, request = {}) {
  const next = (list) => (list.length > 1 ? list.shift() : list[0])
  const [toWrite, toOffer] = [[programs].flat(), [fixes].flat()]
  const model = scriptedModel({
    review: ({ agent }) => (agent === 'correctness' ? report(problem({ title: 'Off by one', file, quote })) : report()),
    prove: () => ({ reason: 'The last item counts.', program: next(toWrite) }),
    edit: () => (toOffer.length > 0 ? edit([quote, next(toOffer)]) : edit()),
    ...script,
  })
  const review = await reviewWith(model, { input, prove: true, passes: 1, effort: 'quick', ...request })
  const finding = Object.values(review.state.findings).find(({ title }) => title === 'Off by one')
  return {
    ...review,
    finding,
    proof: finding?.proof,
    asked: (kind) => model.calls.filter((call) => call.kind === kind),
  }
}

export const paste = (name, text) => ({ kind: 'paste', name, text })
