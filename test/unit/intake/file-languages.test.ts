import { expect, test } from 'vitest'
import { languageOfPath } from '../../../engine/workspace/language'

test.each([
  ['Resources/Localizable.xcstrings', 'json'],
  ['App.xctestplan', 'json'],
  ['App.entitlements', 'xml'],
  ['PrivacyInfo.xcprivacy', 'xml'],
])("Xcode's %s is known by its name as %s", (path, language) => {
  expect(languageOfPath(path)).toBe(language)
})
