import { castDraft, type Draft, produce } from 'immer'
import type { ReviewEvent } from './events'
import type { Finding } from './finding'
import { addUsage } from './model'
import { emptyReview, type ReviewState } from './state'

type State = Draft<ReviewState>

/** A lid can stay closed for days. */
const LONGEST_GAP_SECONDS = 60

/** Events of another review, and events already folded in, change nothing. */
export const fold = (state: ReviewState, events: readonly ReviewEvent[]): ReviewState =>
  produce(state, (draft) => {
    for (const event of events) {
      if (event.review !== draft.id || event.sequence <= draft.sequence) continue
      draft.sequence = event.sequence
      if (!draft.ending) draft.updatedAt = event.at
      apply(draft, event)
    }
  })

function apply(state: State, event: ReviewEvent): void {
  switch (event.type) {
    case 'started':
      state.request = event.request
      state.startedAt = event.at
      break
    case 'queue':
      state.isQueued = event.waiting
      break
    case 'pause':
      if (event.paused) state.pausedAt ??= event.at
      else endPause(state, event.at)
      break
    case 'resumed':
      state.pausedMs = 0
      Object.assign(state, { startedAt: event.at, updatedAt: event.at, ending: null, verdict: null, rating: null })
      break
    case 'replaying': {
      const { id, sequence, startedAt, updatedAt, pausedAt, pausedMs, request, plan, historyNote, writtenEdits } = state
      Object.assign(state, emptyReview(id), {
        sequence,
        startedAt,
        updatedAt,
        pausedAt,
        pausedMs,
        request,
        plan,
        historyNote,
        writtenEdits,
      })
      break
    }
    case 'history-note':
      state.historyNote = event.note
      break
    case 'planned':
      state.plan = event.plan
      break
    case 'model-progress':
      state.modelProgress = event.progress
      break
    case 'model-ready':
      state.modelProgress = null
      state.model = event.model
      break
    case 'model-checked':
      state.modelProgress = null
      state.fitness = event.fitness
      break
    case 'tested':
      state.testRuns.push(event.run)
      break
    case 'parsed':
      state.parsed.push(event.file)
      break
    case 'divided':
      state.pieces = event.pieces
      state.leftOut = event.leftOut
      break
    case 'piece-read':
      state.piecesRead.push(event.piece)
      break
    case 'stage':
      passOf(state, event.pass).stages[event.stage] = event.status
      break
    case 'call-queued':
    case 'call-progress':
    case 'call-ended':
      applyToCall(state, event)
      break
    case 'looked-up':
      state.lookUps.push({ agent: event.agent, kind: event.kind, target: event.target })
      break
    case 'found':
      state.findings[event.report.id] = {
        ...event.report,
        standing: { kind: 'found' },
        reports: [event.report],
        votes: [],
        alsoIn: [],
        verified: null,
        restored: false,
        causedBy: null,
        rejections: [],
      }
      break
    case 'reviewed':
      passOf(state, event.pass).reviews.push({ agent: event.agent, summary: event.summary, failed: event.failed })
      break
    case 'intent-assumed':
      state.assumedIntent ??= event.intent
      break
    case 'edit-accepted':
      setEdits(state, [...state.edits.filter(({ id }) => !event.replaces.includes(id)), event.edit])
      break
    case 'edit-reverted':
      for (const id of state.edits.find((edit) => edit.id === event.edit)?.findings ?? []) {
        state.findings[id]?.rejections.push({ gate: 'recheck', reason: event.reason })
      }
      setEdits(
        state,
        state.edits.filter(({ id }) => id !== event.edit),
      )
      break
    case 'edit-chosen': {
      const [from, to] = event.accepted ? [state.declinedEdits, state.edits] : [state.edits, state.declinedEdits]
      const at = from.findIndex(({ id }) => id === event.edit)
      if (at >= 0) to.push(...from.splice(at, 1))
      break
    }
    case 'written':
      state.writtenEdits = event.edits
      break
    case 'incomplete':
      for (const reasons of [state.gaps, state.incomplete])
        if (!reasons.includes(event.reason)) reasons.push(event.reason)
      break
    case 'aggregated':
      state.verdict = event.verdict
      state.incomplete = [...event.incomplete]
      break
    case 'rated':
      state.rating = event.rating
      break
    case 'ended':
      endPause(state, event.at)
      state.ending = event.ending
      state.isQueued = false
      state.modelProgress = null
      break
    default: {
      const finding = state.findings[event.finding]
      if (finding) applyToFinding(state, finding, event)
    }
  }
}

function applyToFinding(state: State, finding: Draft<Finding>, event: Extract<ReviewEvent, { finding: string }>): void {
  switch (event.type) {
    case 'seen-elsewhere':
      finding.alsoIn = event.places
      break
    case 'set-aside':
      finding.standing = { kind: 'aside', aside: event.aside }
      break
    case 'merged':
      finding.standing = { kind: 'merged' }
      for (const duplicate of event.duplicates.flatMap((id) => state.findings[id] ?? [])) {
        duplicate.standing = { kind: 'duplicate', of: finding.id }
        finding.reports.push(...duplicate.reports)
      }
      break
    case 'verifying':
      finding.standing = { kind: 'verifying', skeptics: event.skeptics }
      break
    case 'voted':
      finding.votes.push(event.vote)
      break
    case 'verified': {
      const { verification } = event
      finding.verified = verification
      finding.standing = { kind: verification.kind === 'refuted' ? 'dropped' : 'confirmed', verification }
      finding.tier = verification.kind === 'downgraded' ? 'SUGGESTION' : (event.tier ?? finding.tier)
      break
    }
    case 'restored': {
      const stood = finding.verified?.kind === 'refuted' ? null : finding.verified
      finding.restored = !stood
      finding.standing = {
        kind: 'confirmed',
        verification: stood ?? { kind: finding.rule?.certain ? 'rule' : 'upheld' },
      }
      break
    }
    case 'blamed':
      finding.causedBy = event.edit
      break
    case 'edit-rejected':
      finding.rejections.push({ gate: event.gate, reason: event.reason })
      break
    default:
      event satisfies never
  }
}

function applyToCall(state: State, event: Extract<ReviewEvent, { call: string }>): void {
  if (event.type === 'call-queued') {
    const { call: id, pass, purpose, label } = event
    const blank = { promptRead: 0, thought: '', answer: '', tokens: 0, thoughtCut: false, failure: null }
    state.calls[id] = { id, pass, purpose, label, status: 'queued', ...blank }
    return
  }
  const call = state.calls[event.call]
  if (!call) return
  if (event.type === 'call-ended') {
    call.status = event.failure === null ? 'done' : 'failed'
    call.failure = event.failure
    call.thoughtCut = event.thoughtCut
    if (event.unanswered) state.unanswered++
    state.usage = addUsage(state.usage, event.usage)
    return
  }
  call.promptRead = event.promptRead
  call.thought += event.thought
  call.answer += event.answer
  call.tokens += event.tokens
  call.status = call.answer ? 'answering' : call.thought ? 'thinking' : 'reading'

  const second = secondOf(state, event.at)
  const passed = Math.min(second - state.lastTokenSecond, LONGEST_GAP_SECONDS)
  for (let added = 0; added < passed; added++) state.tokensBySecond.push(0)
  state.tokensBySecond.push((state.tokensBySecond.pop() ?? 0) + event.tokens)
  state.lastTokenSecond = second
}

const secondOf = ({ startedAt }: State, at: number): number => Math.floor((at - startedAt) / 1000)

function endPause(state: State, at: number): void {
  if (state.pausedAt === null) return
  // The count of tokens goes on where it left off, which for an endpoint may be after the pause began.
  state.lastTokenSecond += secondOf(state, at) - Math.max(secondOf(state, state.pausedAt), state.lastTokenSecond)
  state.pausedMs += at - state.pausedAt
  state.pausedAt = null
}

function passOf(state: State, pass: number): State['passes'][number] {
  state.passes[pass - 1] ??= { pass, stages: {}, reviews: [], edits: [...state.edits] }
  return state.passes[pass - 1] as State['passes'][number]
}

function setEdits(state: State, edits: ReviewState['edits']): void {
  state.edits = castDraft(edits)
  const pass = state.passes.at(-1)
  if (pass) pass.edits = [...state.edits]
}
