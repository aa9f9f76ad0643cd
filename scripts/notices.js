// `notices.js cli renderer` writes out/cli/NOTICES.txt: the licences that Vite found in those bundles, and those of
// the packages that are loaded unbundled.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unbundledPackages } from './unbundled.js'

/** @typedef {{ name: string, version: string, identifier?: string, text?: string }} Licence */

/** @param {string} path */
const read = (path) => readFileSync(path, 'utf8').trim()

/** @param {string} folder @returns {Licence} */
function licenceIn(folder) {
  const { name, version, license } = JSON.parse(read(join(folder, 'package.json')))
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => read(join(folder, file.name)))
  return { name, version, identifier: license, text: texts.join('\n\n') }
}

const bundles = process.argv.slice(2)
/** @type {Licence[]} */
const bundled = bundles.flatMap((bundle) => JSON.parse(read(`out/${bundle}/licences.json`)))
const unbundled = unbundledPackages().map(licenceIn)

const sections = [...bundled, ...unbundled].map(({ name, version, identifier, text }) => {
  if (!identifier && !text) throw new Error(`${name} ${version} states no licence, so it cannot be shipped.`)
  return `${name} ${version}${identifier ? ` (${identifier})` : ''}\n\n${text || 'It comes with no licence text.'}`
})
const notices = [`Crosscheck\n\n${read('LICENSE')}`, read('build/notices.txt'), ...new Set(sections.sort())]
writeFileSync(`out/${bundles[0]}/NOTICES.txt`, `${notices.join(`\n\n${'-'.repeat(80)}\n`)}\n`)
