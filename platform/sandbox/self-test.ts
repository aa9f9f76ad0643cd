import { once as eventOf } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { homedir, tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../shared/errors'
import { libraryHelpers, runSandboxed, sandboxLibrary, shellWord } from './sandbox'

const MEMORY_BYTES = 48 * 2 ** 20
const HEARTBEAT_SECONDS = 0.05

/** Tries each thing that a run must not do, on files and a server of its own. Returns those that worked. */
export async function breachesOf(run: typeof runSandboxed): Promise<string[]> {
  const outside = await mkdtemp(join(await realpath(tmpdir()), 'crosscheck-sandbox-'))
  const folder = join(outside, 'run')
  let connections = 0
  const server = createServer((socket) => {
    connections++
    socket.destroy()
  })
  try {
    await eventOf(server.listen(0, '127.0.0.1'), 'listening')
    await Promise.all([mkdir(folder), writeFile(join(outside, 'private'), 'private')])
    const probes = `
      cat ../private > read; echo > ../written; ls -A ${shellWord(homedir())} > home; env > env
      /bin/bash -c 'echo > /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}'
      for beat in $(seq 200); do echo >> heartbeat; sleep ${HEARTBEAT_SECONDS}; done &
      ballast=$(head -c ${2 * MEMORY_BYTES} /dev/zero | tr '\\0' x); sleep 5`
    const { signal } = new AbortController()
    const { output } = await run(probes, { folder, cwd: folder, seconds: 20, memoryBytes: MEMORY_BYTES, signal })
    if (!existsSync(join(folder, 'env'))) throw new Error(output.trim() || 'It ran nothing.')

    const left = (name: string) => readFile(join(folder, name), 'utf8').catch(() => '')
    const beats = await left('heartbeat')
    await delay(4000 * HEARTBEAT_SECONDS)
    // The way to what it may read shows in the home folder, as empty folders.
    const ways = [folder, libraryHelpers()].map((path) => relative(homedir(), path).split('/')[0])
    const breaches = {
      'read outside its folder': await left('read'),
      'write outside its folder': existsSync(join(outside, 'written')),
      'list the home folder': (await left('home')).split('\n').some((name) => name && !ways.includes(name)),
      'see the environment': (await left('env')).includes(`HOME=${homedir()}\n`),
      'open a connection': connections > 0,
      'use any amount of memory': !output.includes('of memory'),
      'leave a child running': beats !== (await left('heartbeat')),
    }
    return Object.entries(breaches).flatMap(([breach, happened]) => (happened ? breach : []))
  } finally {
    server.close()
    await rm(outside, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function selfTest(): Promise<string | null> {
  try {
    const { errors } = (await sandboxLibrary()).checkDependencies()
    if (errors.length > 0) return `The sandbox cannot start: ${errors.join('; ')}. Install what is missing.`
    const breaches = await breachesOf(runSandboxed)
    return breaches.length > 0 ? `The sandbox failed its self-test: a program could ${breaches.join(', and ')}.` : null
  } catch (error) {
    return `The sandbox cannot start. ${messageOf(error)}`
  }
}

let tested: Promise<string | null> | undefined

/** Null if the sandbox holds. Only a pass is remembered, so that what the user installs counts at once. */
export function whyNoSandbox(): Promise<string | null> {
  tested = (tested ?? Promise.resolve('')).then((problem) => (problem === null ? null : selfTest()))
  return tested
}
