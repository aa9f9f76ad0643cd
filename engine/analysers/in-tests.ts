import { isTest } from '../workspace/paths'
import type { RuleMatch, Subject } from './analysis'

/** Rules about attackers, users and long-running processes, none of which a test or a migration meets. */
const HARMS_ONLY_IN_USE = [
  /^ruff\/(S\d+|ASYNC\d+|DTZ\d+|SIM115|RUF006|E722)$/,
  /^biome\/(noDangerouslySetInnerHtml|noGlobalEval|noUnsafeOptionalChaining|noNestedComponentDefinitions)$/,
  /^biome\/use(JsxKeyInIterable|ExhaustiveDependencies|AltText|KeyWithClickEvents|IframeTitle|\w*Aria\w*)$/,
  /^ast-grep\/(html-injection|function-from-text|unclosed-connection|\w+-leak)$/,
]

const MIGRATION = /(^|\/)(migrations|alembic\/versions)\//

export const weighInTests = (subject: Subject, match: RuleMatch): RuleMatch =>
  (isTest(subject) || MIGRATION.test(subject.path)) && HARMS_ONLY_IN_USE.some((rules) => rules.test(match.rule))
    ? { ...match, tier: 'NIT' }
    : match
