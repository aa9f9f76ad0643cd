import fc from 'fast-check'

/** The seed is fixed, so that a failure repeats. */
export const holds = (property, numRuns = 200) => fc.assert(property, { seed: 20261226, numRuns })

/** Text made of these parts. Random characters would almost never spell what a parser looks for. */
export const textOf = (parts, size = {}) => fc.string({ unit: fc.constantFrom(...parts), maxLength: 12, ...size })

export const lineEnd = fc.constantFrom('\n', '\r\n')
