import type { SgNode } from '@ast-grep/napi'
import { isTest } from '../../workspace/paths'
import type { Subject } from '../analysis'
import { isKind, spanOf, textOf } from './nodes'
import { inheritedBy, modifiersOf } from './swift-nodes'

/** Whether a term of an `#if` holds in some build; undefined where that is not known. */
type Build = (term: string) => boolean | undefined

const OTHER_PLATFORM_TERM = /^(os\(\w+\)|canImport\((AppKit|Cocoa|WatchKit)\)|targetEnvironment\(macCatalyst\))$/

const RELEASE: Build = (term) => (term === 'DEBUG' ? false : undefined)
const IOS: Build = (term) => {
  if (/^(os\(iOS\)|canImport\(UIKit\))$/.test(term)) return true
  return OTHER_PLATFORM_TERM.test(term) ? false : undefined
}

function holds(condition: string, build: Build): boolean | undefined {
  if (/(?<!\w)\(/.test(condition)) return undefined
  for (const [operator, decisive] of [
    ['||', true],
    ['&&', false],
  ] as const) {
    if (!condition.includes(operator)) continue
    const values = condition.split(operator).map((part) => holds(part.trim(), build))
    return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive
  }
  const value = build(condition.replace(/^!\s*/, ''))
  return value === undefined ? undefined : value !== condition.startsWith('!')
}

/** By the text, as the grammar does not nest code under its `#if`, and fails on one inside a chain of modifiers. */
function isLeftOut(node: SgNode, text: string, build: Build): boolean {
  const open: { isOff: boolean; wasTaken: boolean }[] = []
  const directives = text.slice(0, spanOf(node).from).matchAll(/^[ \t]*#(if|elseif|else|endif)\b([^/\r\n]*)/gm)
  for (const [, word, condition = ''] of directives) {
    const wasTaken = word !== 'if' && open.pop()?.wasTaken === true
    if (word === 'endif') continue
    const value = word === 'else' || holds(condition.trim(), build)
    open.push({ isOff: wasTaken || value === false, wasTaken: wasTaken || value === true })
  }
  return open.some(({ isOff }) => isOff)
}

/** Imports that no iOS build has, unless an `#if` hides them. */
const NOT_IOS = /^import (AppKit|Cocoa|WatchKit|Vapor|Hummingbird|Glibc)\b/m
/** A folder or file that is named for the target that builds it. */
const OTHER_PLATFORM = /(tv|mac|watch|vision)OS(\/|\.swift$)/

export function runsOnIos(node: SgNode, { path, text, targets }: Subject): boolean {
  if ((targets && !targets.iOS) || OTHER_PLATFORM.test(path)) return false
  const foreign = NOT_IOS.exec(text)
  if (foreign && !/^[ \t]*#if\b/m.test(text.slice(0, foreign.index))) return false
  const isUnavailable = (around: SgNode) => /@available\(iOS,\s*unavailable/.test(modifiersOf(around))
  return !isLeftOut(node, text, IOS) && !node.ancestors().some(isUnavailable)
}

const isPreviewOrTest = (node: SgNode) =>
  isKind(node, 'macro_invocation')
    ? textOf(node.child(1)) === 'Preview'
    : isKind(node, 'class_declaration') && inheritedBy(node).some((name) => /^(PreviewProvider|XCTestCase)$/.test(name))

const UNSHIPPED_PATH = /(^|\/)(\w*Tests|Preview Content|[sS]cripts|fastlane)\/|(^|\/)(Package|Mock\w*)\.swift$/

/** In a test, a preview, a build script or a debug build, a crash is how a mistake is meant to show. */
export function reachesUsers(node: SgNode, ancestors: readonly SgNode[], { path, text }: Subject): boolean {
  return (
    !isTest({ path }) &&
    !UNSHIPPED_PATH.test(path) &&
    !/^(@testable import|import (XCTest|Testing|Quick)\b)/m.test(text) &&
    !ancestors.some(isPreviewOrTest) &&
    !isLeftOut(node, text, RELEASE)
  )
}
