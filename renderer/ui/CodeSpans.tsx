/** Text in which `backticks` mark code, as rules and models write it. Nothing else in it is taken as markup. */
export function CodeSpans({ text }: { text: string }) {
  return text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((part, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a span has no identity but its place
      <code key={index} className="code-span">
        {part}
      </code>
    ) : (
      part
    ),
  )
}
