import { createHash } from 'node:crypto'
import { isAbsolute } from 'node:path'
import { pathToFileURL } from 'node:url'
import { uniqBy } from 'es-toolkit'
import type { ArtifactLocation, Log, Replacement, ReportingDescriptor, Result, Run } from 'sarif'
import manifest from '../../package.json' with { type: 'json' }
import { type Edit, withCompanions } from '../../shared/edit'
import { gitLineOffsets } from '../../shared/lines'
import { paragraphs } from '../../shared/markdown'
import { describeProof } from '../../shared/proof'
import type { ResultFinding } from '../../shared/result'
import type { SourceFile } from '../../shared/source'
import { editableFiles, editFor, type ReviewState } from '../../shared/state'
import { describeOtherPlaces, placeInResult } from './places'
import { printable } from './printable'
import { finishedResult } from './result'

/** The lines of text that was extracted from a notebook or a document are not lines of that file. */
const isExtracted = (file?: SourceFile) => file?.cells || (file?.adviceOnly && !file.secrets)

const LEVEL = { BLOCKER: 'error', SUGGESTION: 'warning', NIT: 'note' } as const
const ROOT = 'SRCROOT'

/** Even in SARIF's plain text, braces mark a placeholder and `[words](target)` a link. */
const message = (words: string) => ({
  text: printable(words)
    .replace(/[{}]/g, '$&$&')
    .replace(/(?<!\\)\\*(?:\[[^[\]]*)?\]\(/g, (link) => link.replace(/[\\[\]]/g, '\\$&')),
})

const ruleIdOf = ({ rule, agent }: ResultFinding) => rule ?? `reviewer/${agent}`

const ruleOf = (finding: ResultFinding): ReportingDescriptor => ({
  id: ruleIdOf(finding),
  shortDescription: message(finding.rule ? finding.title : `Found by the ${finding.agent} reviewer`),
})

/** Names a finding by its rule, file and code. Line numbers move, and a model words it anew each time. */
function fingerprinter(): (finding: ResultFinding, path: string) => string {
  const seen = new Map<string, number>()
  return ({ rule, quote, title }, path) => {
    const code = (quote.trim().split('\n')[0] || title).replace(/\s/g, '')
    const hash = createHash('sha256')
      .update(JSON.stringify([rule, path, code]))
      .digest('hex')
      .slice(0, 16)
    seen.set(hash, (seen.get(hash) ?? 0) + 1)
    return `${hash}:${seen.get(hash)}`
  }
}

const logOf = (rules: ReportingDescriptor[], run: Omit<Run, 'tool'>): Log => ({
  $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
  version: '2.1.0',
  runs: [{ tool: { driver: { name: manifest.productName, version: manifest.version, rules } }, ...run }],
})

/** For a change with nothing to review. */
export const EMPTY_SARIF = logOf([], { invocations: [{ executionSuccessful: true }], results: [] })

/** The confirmed findings as SARIF 2.1.0. An incomplete review gives its reasons as notifications. */
export function sarifOf(state: ReviewState): Log {
  const { findings, incomplete, skipped, verdict, mode, confidence, confidence_reason, confidence_condition } =
    finishedResult(state)
  const root = state.plan?.project.root
  const files = new Map(editableFiles(state).map((file) => [file.path, file]))
  const rules = uniqBy(findings, ruleIdOf).map(ruleOf)
  const fingerprintOf = fingerprinter()

  const artifactAt = (path: string): ArtifactLocation =>
    isAbsolute(path)
      ? { uri: pathToFileURL(path).href }
      : { uri: path.split('/').map(encodeSegment).join('/'), uriBaseId: ROOT }

  const changeFor = (edit: Edit) => {
    const file = files.get(edit.file)
    return file
      ? { artifactLocation: artifactAt(file.realPath ?? file.path), replacements: replacementsOf(edit, file) }
      : []
  }

  const relatedLocation = (
    { file: path, line, end_line, title }: ResultFinding['other_places'][number],
    id: number,
  ) => {
    const file = files.get(path)
    const region = line === null || isExtracted(file) ? undefined : { startLine: line, endLine: end_line ?? line }
    return {
      id,
      physicalLocation: { artifactLocation: artifactAt(file?.realPath ?? path), region },
      message: message(title),
    }
  }

  const resultFor = (finding: ResultFinding): Result => {
    const { tier, title, description, suggestion, line, end_line, agent, verification, cell, cell_line } = finding
    const file = files.get(finding.file)
    const { reproduction } = finding
    const artifactLocation = artifactAt(file?.realPath ?? finding.file)
    const region =
      line === null || isExtracted(file)
        ? undefined
        : { startLine: line, endLine: end_line ?? line, snippet: finding.removed ? undefined : { text: finding.quote } }
    const edit = editFor(state, finding)
    const where = finding.removed
      ? `The change removes:\n${finding.quote}`
      : cell !== undefined && `In ${placeInResult(finding)}.`
    return {
      ruleId: ruleIdOf(finding),
      ruleIndex: rules.findIndex(({ id }) => id === ruleIdOf(finding)),
      level: LEVEL[tier],
      message: message(
        paragraphs(
          title,
          where,
          description,
          describeOtherPlaces(finding),
          reproduction && describeProof(reproduction, finding.fixed),
          suggestion && `Fix: ${suggestion}`,
        ),
      ),
      locations: [{ physicalLocation: { artifactLocation, region } }],
      // The only name that GitHub reads.
      partialFingerprints: { primaryLocationLineHash: fingerprintOf(finding, file?.realPath ?? finding.file) },
      relatedLocations: finding.other_places.length > 0 ? finding.other_places.map(relatedLocation) : undefined,
      fixes: edit && [
        {
          description: message(`Checked: ${edit.checks.join('; ')}`),
          artifactChanges: withCompanions([edit], state.edits).flatMap(changeFor),
        },
      ],
      properties: { tier, agent, verification, cell, cell_line, reproduction: reproduction ?? undefined },
    }
  }

  // GitHub throws away every result of a run that did not succeed, so only a failure is called one.
  const executionSuccessful = state.ending?.kind !== 'failed'
  const level = executionSuccessful ? ('warning' as const) : ('error' as const)
  const toolExecutionNotifications = [
    ...incomplete.map((reason) => ({ level, message: message(reason) })),
    ...skipped.map(({ path, reason }) => ({ level: 'note' as const, message: message(`Skipped ${path}: ${reason}`) })),
  ]
  return logOf(rules, {
    invocations: [{ executionSuccessful, toolExecutionNotifications }],
    originalUriBaseIds: root ? { [ROOT]: { uri: pathToFileURL(`${root}/`).href } } : undefined,
    columnKind: 'utf16CodeUnits',
    results: findings.map(resultFor),
    properties: {
      verdict,
      mode,
      confidence,
      confidence_reason,
      confidence_condition: confidence_condition ?? undefined,
    },
  })
}

/** Through bytes, since `encodeURIComponent` throws on half a surrogate pair. */
const encodeSegment = (segment: string) => encodeURIComponent(Buffer.from(segment).toString())

function replacementsOf(edit: Edit, file: SourceFile): Replacement[] {
  const offsets = gitLineOffsets(file.text)
  const starts = /[\r\n]$/.test(file.text) ? offsets : offsets.slice(0, -1)
  const positionOf = (offset: number) => {
    const index = starts.findLastIndex((start) => start <= offset)
    return [index + 1, offset - (starts[index] ?? 0) + 1]
  }
  return edit.splices
    .toSorted((a, b) => a.from - b.from)
    .map(({ from, to, insert }) => {
      const [startLine, startColumn] = positionOf(from)
      const [endLine, endColumn] = positionOf(to)
      return { deletedRegion: { startLine, startColumn, endLine, endColumn }, insertedContent: { text: insert } }
    })
}
