import { uniq, upperFirst } from 'es-toolkit'
import type { Preview } from '../../shared/api/inputs'
import { changeDraft } from '../app/actions'
import { Select } from '../ui/Select'

const NAMES = (
  'C,C#,C++,CSS,Dart,Dockerfile,Go,HTML,Java,JavaScript,JSON,Kotlin,Lua,Markdown,Objective-C,PHP,PowerShell,Python,' +
  'R,Ruby,Rust,Scala,Shell,Solidity,SQL,Swift,TOML,TSX,TypeScript,XML,YAML'
).split(',')
const LISTED = NAMES.map((name) => name.toLowerCase())
const nameOf = (language: string): string => NAMES[LISTED.indexOf(language)] ?? upperFirst(language)

const AUTOMATIC = ''

/** Shows the language that was found for the editor's text, and takes another. */
export function LanguageChoice({ chosen, preview }: { chosen: string | null; preview: Preview | null }) {
  const found = chosen ? [] : uniq(preview?.files.map(({ language }) => nameOf(language)) ?? [])
  const options = [
    { value: AUTOMATIC, word: found.length > 0 ? `${found.join(', ')} (found)` : 'Find the language' },
    ...uniq(chosen ? [...LISTED, chosen] : LISTED).map((value) => ({ value, word: nameOf(value) })),
  ]
  return (
    <span className="language-choice">
      <Select
        label="Language"
        options={options}
        value={chosen ?? AUTOMATIC}
        onChange={(language) => changeDraft({ language: language || null })}
      />
    </span>
  )
}
