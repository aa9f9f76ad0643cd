import { useEffect, useState } from 'react'

export function Search({ category }) {
  const [query, setQuery] = useState('')
  const [results, setResults] = useState([])

  useEffect(() => {
    fetch(`/api/${category}/search?q=${query}`)
      .then((response) => response.json())
      .then(setResults)
  }, [query])

  return (
    <div>
      <input value={query} onChange={(event) => setQuery(event.target.value)} />
      {results.length && <p>{results.length} results</p>}
      {results.map((result) => (
        <div key={result.id} dangerouslySetInnerHTML={{ __html: result.title }} />
      ))}
    </div>
  )
}
