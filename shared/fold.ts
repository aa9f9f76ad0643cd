import { difference, pick } from 'es-toolkit'
import { castDraft, type Draft, produce } from 'immer'
import { areRivals, withCompanions } from './edit'
import type { ReviewEvent } from './events'
import type { Finding } from './finding'
import { changeBy, onceEach } from './fold-finding'
import { addUsage } from './model'
import { elapsedMs, emptyReview, type ReviewState } from './state'

type State = Draft<ReviewState>

/** A lid can stay closed for days. */
const LONGEST_GAP_SECONDS = 60

/** Events of another review, and events already folded in, change nothing. */
export const fold = (state: ReviewState, events: readonly ReviewEvent[]): ReviewState =>
  produce(state, (draft) => foldInPlace(draft, events))

/**
 * For a state with one owner, since a copy for each event would take quadratic time. Findings and the list of edits
 * are still replaced and never changed, so one that was read earlier stays as it was.
 */
export function foldInPlace(owned: ReviewState, events: readonly ReviewEvent[]): void {
  const state = castDraft(owned)
  for (const event of events) {
    if (event.review !== state.id || event.sequence <= state.sequence) continue
    state.sequence = event.sequence
    if (!state.ending) state.updatedAt = event.at
    apply(state, event)
  }
}

/** What belongs to the review as a whole, and not to one run through it. */
const LASTING = [
  'sequence',
  'startedAt',
  'updatedAt',
  'pausedAt',
  'pausedMs',
  'msToVerdict',
  'request',
  'project',
  'name',
  'plan',
  'recall',
  'historyNote',
  'writtenEdits',
  'opened',
] as const

function apply(state: State, event: ReviewEvent): void {
  switch (event.type) {
    case 'started':
      state.request = event.request
      state.project = event.project ?? null
      state.startedAt = event.at
      break
    case 'renamed':
      state.name = event.name
      break
    case 'queue':
      if (state.isQueued && !event.waiting) {
        state.pausedMs = event.at - state.startedAt
        state.lastTokenSecond = secondOf(state, event.at) - 1
      }
      state.isQueued = event.waiting
      break
    case 'pause':
      if (event.paused) state.pausedAt ??= event.at
      else endPause(state, event.at)
      break
    case 'resumed':
      state.pausedMs = 0
      state.msToVerdict = null
      Object.assign(state, { startedAt: event.at, updatedAt: event.at, ending: null, verdict: null, rating: null })
      break
    case 'replaying': {
      const beforeReplay = state.passes.length > 0 ? { ...state, beforeReplay: null } : null
      Object.assign(state, emptyReview(state.id), pick(state, LASTING), { beforeReplay })
      break
    }
    case 'replay-abandoned':
      Object.assign(state, state.beforeReplay, pick(state, LASTING))
      break
    case 'history-note':
      state.historyNote = event.note
      break
    case 'planned':
      state.plan = event.plan
      break
    case 'recalled':
      state.recall = event.recall
      break
    case 'compared':
      state.compared = event.compared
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
      state.modelCheck = event.fitness
      break
    case 'tested':
      state.testRuns.push(event.run)
      state.isTestRunStale = false
      break
    case 'parsed':
      state.parsed.push(event.file)
      break
    case 'divided':
      state.pieces = event.pieces
      state.leftOut = event.leftOut
      if (state.plan && event.agents) state.plan = { ...state.plan, agents: event.agents }
      break
    case 'piece-read':
      state.piecesRead.push(event.piece)
      break
    case 'piece-partly-read':
      state.piecesPartlyRead.push(event.piece)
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
        heldAgainst: null,
        rejections: [],
      }
      break
    case 'reviewed':
      passOf(state, event.pass).reviews.push({ agent: event.agent, summary: event.summary, failed: event.failed })
      break
    case 'intent-assumed':
      state.assumedIntent ??= event.intent
      break
    case 'file-opened':
      state.opened = [...state.opened.filter(({ path }) => path !== event.file.path), event.file]
      break
    case 'caveat':
      state.caveats.push(event.note)
      break
    case 'edit-accepted':
      setEdits(state, [...state.edits.filter(({ id }) => !event.replaces.includes(id)), event.edit])
      if (state.ending) {
        state.isTestRunStale = true
        // An edit that the user had rejected could no longer be accepted beside this one.
        const rivals = state.declinedEdits.filter((other) => areRivals(other, event.edit))
        state.declinedEdits = difference(state.declinedEdits, withCompanions(rivals, state.declinedEdits))
      }
      if (event.madeFor) change(state, event.madeFor, () => ({ heldAgainst: null }))
      break
    case 'edit-reverted': {
      const edit = state.edits.find(({ id }) => id === event.edit)
      if (edit) state.takenBack.push({ edit, pass: state.passes.length, reason: event.reason })
      for (const id of edit?.findings ?? []) {
        change(state, id, ({ rejections }) => ({
          rejections: [...rejections, { gate: 'recheck', reason: event.reason }],
        }))
      }
      state.isTestRunStale = true
      setEdits(
        state,
        state.edits.filter(({ id }) => id !== event.edit),
      )
      break
    }
    case 'edit-chosen': {
      const [from, to] = event.accepted ? (['declinedEdits', 'edits'] as const) : (['edits', 'declinedEdits'] as const)
      state[to] = [...state[to], ...state[from].filter(({ id }) => id === event.edit)]
      state[from] = state[from].filter(({ id }) => id !== event.edit)
      state.rejectedByName = state.rejectedByName.filter((id) => id !== event.edit)
      if (event.byName && !event.accepted) state.rejectedByName.push(event.edit)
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
      state.msToVerdict ??= elapsedMs(state, event.at)
      state.incomplete = [...event.incomplete]
      break
    case 'rated':
      state.rating = event.rating
      break
    case 'ended':
      endPause(state, event.at)
      state.ending = event.ending
      state.beforeReplay = null
      state.isQueued = false
      state.modelProgress = null
      break
    case 'merged':
      change(state, event.finding, (finding) => {
        const reports = [...finding.reports, ...event.duplicates.flatMap((id) => state.findings[id]?.reports ?? [])]
        return {
          standing: { kind: 'merged' },
          reports,
          consulted: onceEach(reports.flatMap(({ consulted = [] }) => consulted)),
        }
      })
      for (const id of event.duplicates)
        change(state, id, () => ({ standing: { kind: 'duplicate', of: event.finding } }))
      break
    default:
      change(state, event.finding, (finding) => changeBy(event, finding))
  }
}

function change({ findings }: State, id: string, changes: (finding: Finding) => Partial<Finding>): void {
  const finding = findings[id]
  if (finding) findings[id] = castDraft({ ...finding, ...changes(finding) })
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
    state.thoughtTokens += event.thoughtTokens ?? 0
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
