import { mkdir, readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { z } from 'zod'
import { replaceFile } from '../../platform/replace-file'
import { CrosscheckError, describeIssues, messageOf } from '../../shared/errors'

const refuse = (place: string, fault: string) =>
  new CrosscheckError('input', `${place} ${fault}. docs/quality.md describes the data that each measurement takes.`)

export const readText = (path: string): Promise<string> =>
  readFile(path, 'utf8').catch((error) => {
    throw refuse(path, `cannot be read (${messageOf(error)})`)
  })

export function parseJson<Value>(text: string, schema: z.ZodType<Value>, place: string): Value {
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch (error) {
    throw refuse(place, `is not JSON (${messageOf(error)})`)
  }
  const parsed = schema.safeParse(json)
  if (!parsed.success) throw refuse(place, `is not in the form expected (${describeIssues(parsed.error)})`)
  return parsed.data
}

export async function readJsonLines<Value>(path: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const values = (await readText(path))
    .split('\n')
    .flatMap((line, index) => (line.trim() ? [parseJson(line, schema, `${path}:${index + 1}`)] : []))
  if (values.length === 0) throw refuse(path, 'is empty')
  return values
}

export const readSaved = async <Value>(path: string, schema: z.ZodType<Value>): Promise<Value> =>
  parseJson(await readText(path), schema, path)

/** Whole or not at all, since a measurement may be stopped at any time. */
export async function save(path: string, value: unknown): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  replaceFile(path, JSON.stringify(value, null, 1))
}
