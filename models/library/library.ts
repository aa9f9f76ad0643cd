import { existsSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { join, resolve } from 'node:path'
import { uniq, uniqBy, without } from 'es-toolkit'
import { dataFolder } from '../../platform/data-folder'
import { damageNotices, StoredJson } from '../../platform/stored-json'
import { CrosscheckError } from '../../shared/errors'
import type { DownloadProgress, LibraryModel, LibraryState, Machine, OpenedModel } from '../../shared/library'
import { ENDPOINT, type EndpointSettings, Settings, STARTER } from '../../shared/settings'
import { catalogueEntry, familySettings, idOf, recommend } from '../catalogue'
import { downloadModel, removeDownload } from '../download/hub-model'
import { parseReference, referenceKey } from '../download/hub-reference'
import { baseUrlOf, leavesMachine } from '../endpoint/address'
import { openEndpoint } from '../endpoint/endpoint-model'
import { checkGguf, type GgufFile, inspectGguf } from '../gguf-file'
import { ModelHost } from '../host'
import type { LoadSettings } from '../llama/runtime'
import type { Lease, OpenOptions } from '../model'
import { ensureStarter, removeStarter, STARTER_SETTINGS } from '../starter/starter'
import { modelAt } from './discover'
import { EndpointChoice } from './endpoint-choice'
import { downloadFolder, hubModel, inventory, type StoredModel, verified } from './inventory'
import { prepareModelsFolder } from './models-folder'
import { fetchStarter, Transfers } from './transfers'

const SETTINGS_VERSION = 1
const OUR_ORIGINS: readonly LibraryModel['origin'][] = ['catalogue', 'hub', 'starter']

const noSuchDownload = (named: string) =>
  new CrosscheckError(
    'usage',
    `There is no model "${named}" to download. Give an id from "crosscheck models list", a reference such as ` +
      'hf:owner/repo:Q4_K_M, or its address on huggingface.co.',
  )

/** The models of this machine: which there are, which is in use, and getting one ready for a review. */
export class ModelLibrary {
  readonly machine: Machine = { chip: cpus()[0]?.model.trim() ?? process.arch, memoryBytes: totalmem() }
  readonly #settings = new StoredJson(join(dataFolder(), 'settings.json'), SETTINGS_VERSION, Settings)
  readonly #listeners = new Set<() => void>()
  readonly #changed = () => {
    for (const listener of this.#listeners) listener()
  }
  readonly #transfers = new Transfers(this.#changed)
  readonly #endpoint: EndpointChoice
  readonly #host: ModelHost
  #loading = new AbortController()
  /** A choice made in this process outranks the environment's endpoint. */
  #hasChosen = false
  #opened: OpenedModel | null = null
  /** Ids of the models that get their full context whatever other apps hold. */
  readonly #anyway = new Set<string>()

  /** `holder` names this process to another that waits for the model. */
  constructor(holder: string, endpointFlags: Partial<EndpointSettings> = {}) {
    this.#endpoint = new EndpointChoice(endpointFlags)
    const idleMs = () => this.#settings.read().idleMinutes * 60_000
    this.#host = new ModelHost({ holder, idleMs, onChange: this.#changed })
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  async state(): Promise<LibraryState> {
    const settings = this.#settings.read()
    const crashed = await this.#host.crashedPaths()
    const models: LibraryModel[] = []
    for (const { downloads: _, ...model } of await this.#models()) {
      models.push({
        ...model,
        presence: await verified(this.#transfers.presenceOf(model.id, model.presence)),
        crashed: model.presence.kind === 'ready' && crashed.includes(model.presence.path),
      })
    }
    const inUse = this.inUse
    const endpoint = this.#resolveEndpoint()
    return {
      machine: this.machine,
      models,
      recommendation: recommend(this.machine),
      inUse,
      endpoint: endpoint && {
        url: baseUrlOf(endpoint.url),
        leavesMachine: leavesMachine(endpoint.url),
        hasKey: endpoint.key !== undefined,
        fromEnvironment: endpoint.url !== settings.endpoint?.url,
      },
      host: this.#host.status,
      opened: this.#opened,
      readyOffline: models.some(({ id, presence, tooLarge }) => id === inUse && presence.kind === 'ready' && !tooLarge),
      modelsFolder: downloadFolder(settings),
      settings,
      notices: this.notices,
    }
  }

  get notices(): string[] {
    return damageNotices()
  }

  get inUse(): string | null {
    if (this.#endpoint.givenUrl && !this.#hasChosen) return ENDPOINT
    const { model } = this.#settings.read()
    return model && idOf(model)
  }

  /** Whether this process was told to load a model anyway, which another would not know. */
  get loadsAnyway(): boolean {
    return this.#anyway.size > 0
  }

  /** For as long as this process lasts. `choice` is undefined for the model in use. */
  allowFullContext(choice?: string): void {
    const id = choice ?? this.inUse
    if (id) this.#anyway.add(idOf(id))
  }

  /** The server that a model's reviews are sent to; null if they stay in this process. */
  serverFor(choice = this.inUse): string | null {
    const endpoint = choice === ENDPOINT && this.#resolveEndpoint()
    return endpoint ? baseUrlOf(endpoint.url) : null
  }

  get hasOwnEndpoint(): boolean {
    return this.#endpoint.isOverridden
  }

  async acquire(choice: string | undefined, options: OpenOptions): Promise<Lease> {
    const id = choice === undefined ? this.inUse : idOf(choice)
    if (id === null) throw new CrosscheckError('model', `No model is set up yet. ${this.adviceInsteadOf(null)}`)
    if (id === ENDPOINT) {
      const profileFor = (name: string) => familySettings(name)?.profile
      const model = await openEndpoint(this.#requireEndpoint(), { ...options, profileFor })
      return { model, id, release: () => void model.dispose() }
    }
    const { file, settings } = await this.locate(id, options)
    return { id, ...(await this.#host.lease(file, settings, options)) }
  }

  adviceInsteadOf(id: string | null): string {
    const { best } = recommend(this.machine)
    return best && best !== id
      ? `Get ${catalogueEntry(best)?.name} under Models in the app, or with "crosscheck models pull ${best}".`
      : 'Use a larger model, on a server if need be: name it in Settings or with --endpoint.'
  }

  async planFit(id: string, options: OpenOptions) {
    const { file, settings } = await this.locate(id, options)
    return this.#host.planFit(file, settings)
  }

  /** The listed model that an id, a reference or an address names, or the one that pulling it would add. */
  async describe(named: string): Promise<LibraryModel> {
    const { downloads: _, ...model } = await this.#findOrExpect(named)
    return { ...model, crashed: false }
  }

  /** Resolves with false if it was paused. */
  async pull(named: string): Promise<boolean> {
    const { id, origin, downloads } = await this.#findOrExpect(named)
    if (!OUR_ORIGINS.includes(origin)) throw noSuchDownload(named)
    const { reference, folder } = downloads[0] ?? {
      reference: catalogueEntry(id)?.reference ?? id,
      folder: downloadFolder(this.#settings.read()),
    }
    const arrived = await this.#transfers.start(id, (signal, onProgress) =>
      id === STARTER ? fetchStarter(signal, onProgress) : downloadModel(reference, folder, { signal, onProgress }),
    )
    if (!arrived) return false
    // A checksum shows only that the file is the hub's.
    await this.#pathOf(id)
    if ((await this.#find(id))?.tooLarge) return true
    const { best, meanwhile } = recommend(this.machine)
    const outranks = (current: string | null) =>
      !current || current === STARTER || (current === meanwhile && id === best)
    this.#update(({ model }) => (outranks(model) ? { model: id } : {}))
    return true
  }

  progressOf(id: string): DownloadProgress | undefined {
    return this.#transfers.progressOf(id)
  }

  pause(id: string): Promise<void> {
    return this.#transfers.pause(id)
  }

  /** Deletes what Crosscheck downloaded, and only forgets any other model. */
  async remove(idOrPath: string): Promise<'deleted' | 'forgotten'> {
    const model = await this.#find(idOrPath)
    if (!model) throw new CrosscheckError('usage', `There is no model "${idOrPath}". See "crosscheck models list".`)
    const { id, origin } = model
    await this.pause(id)
    if (id === this.inUse) await this.unload()

    for (const { reference, folder } of (await this.#find(id))?.downloads ?? []) await removeDownload(reference, folder)
    if (id === STARTER) await removeStarter()
    const isOurs = OUR_ORIGINS.includes(origin)
    this.#update((settings) => ({
      model: settings.model && idOf(settings.model) === id ? null : settings.model,
      addedModels: without(settings.addedModels, id),
      forgottenModels: isOurs ? settings.forgottenModels : uniq([...settings.forgottenModels, id]),
    }))
    return isOurs ? 'deleted' : 'forgotten'
  }

  /** Choosing a model is asking for it, so one that crashed may then be loaded again. */
  async use(idOrPath: string): Promise<void> {
    const known = await this.#find(idOrPath)
    const isSpecial = idOrPath === ENDPOINT || idOrPath === STARTER
    if (idOrPath === ENDPOINT) this.#requireEndpoint()
    const path = isSpecial && known?.presence.kind !== 'ready' ? undefined : await this.#pathOf(idOrPath)
    if (path) await this.#host.forgiveCrash(path)
    this.#hasChosen = true
    this.#update(({ addedModels }) =>
      known || !path ? { model: known?.id ?? idOrPath } : { model: path, addedModels: uniq([...addedModels, path]) },
    )
  }

  /** Uses the file at once only if it fits and replaces nothing. Otherwise it is `opened`, until `answerOpened`. */
  async open(chosen: string): Promise<void> {
    const file = await inspectGguf(await modelAt(chosen))
    const { path, name } = file
    const id = (await this.#find(path))?.id ?? path
    const { fits, warning, summary } = await this.#host.planFit(file, this.#settingsOf(id, file))
    this.#opened = { path, name, fits, summary, at: Date.now() }
    if (fits && !warning && [null, id].includes(this.inUse)) await this.answerOpened(true)
    else this.#changed()
  }

  async answerOpened(use: boolean): Promise<void> {
    const opened = this.#opened
    this.#opened = null
    this.#changed()
    if (use && opened?.fits) await this.use(opened.path)
  }

  async forgiveCrash(idOrPath: string): Promise<void> {
    const presence = (await this.#find(idOrPath))?.presence
    await this.#host.forgiveCrash(presence?.kind === 'ready' ? presence.path : idOrPath)
  }

  async load({ anyway = false } = {}): Promise<void> {
    if (anyway) this.allowFullContext()
    const { signal } = this.#loading
    try {
      const lease = await this.acquire(undefined, { signal, onProgress: this.#changed })
      lease.release()
    } catch (error) {
      if (!signal.aborted) throw error
    }
  }

  cancelLoad(): void {
    this.#loading.abort()
    this.#loading = new AbortController()
  }

  unload(): Promise<void> {
    return this.#host.unload()
  }

  setModelsFolder(folder: string | null): void {
    this.#update(({ modelsFolder, formerFolders }) => ({
      modelsFolder: folder && prepareModelsFolder(folder),
      formerFolders: uniq(modelsFolder ? [modelsFolder, ...formerFolders] : formerFolders),
    }))
  }

  setIdleMinutes(idleMinutes: number): void {
    this.#update(() => ({ idleMinutes }))
  }

  /** An undefined `key` keeps the saved one, which still goes only to the server that it was saved for. */
  setEndpoint(endpoint: EndpointSettings | null, key?: string): void {
    const saved = endpoint && { ...endpoint, url: baseUrlOf(endpoint.url) }
    if (!saved || key !== undefined) this.#endpoint.saveKey(saved?.url, key ?? '')
    this.#update(({ model }) => ({ endpoint: saved, model: !saved && model === ENDPOINT ? null : model }))
  }

  async dispose(): Promise<void> {
    this.cancelLoad()
    await Promise.all(this.#transfers.ids.map((id) => this.pause(id)))
    await this.#host.dispose()
  }

  #update(change: (settings: Settings) => Partial<Settings>): void {
    this.#settings.update(change)
    this.#changed()
  }

  #resolveEndpoint() {
    return this.#endpoint.resolve(this.#settings.read().endpoint, { preferSaved: this.#hasChosen })
  }

  #requireEndpoint() {
    const endpoint = this.#resolveEndpoint()
    if (endpoint) return endpoint
    throw new CrosscheckError('usage', 'No endpoint is set. Give its address in Settings, or with --endpoint.')
  }

  async #models(): Promise<StoredModel[]> {
    const stored = await inventory(this.#settings.read(), this.machine)
    return uniqBy([...stored, ...this.#transfers.ids.map(hubModel)], ({ id }) => id)
  }

  async #find(idOrPath: string): Promise<StoredModel | undefined> {
    const path = resolve(idOrPath)
    const key = referenceKey(idOf(idOrPath))
    return (await this.#models()).find(
      ({ id, presence }) =>
        referenceKey(id) === key || id === path || (presence.kind === 'ready' && presence.path === path),
    )
  }

  async #findOrExpect(named: string): Promise<StoredModel> {
    const known = await this.#find(named)
    if (known) return known
    const id = idOf(named)
    if (!id.startsWith('hf:')) throw noSuchDownload(named)
    parseReference(id)
    return hubModel(id)
  }

  async #pathOf(idOrPath: string): Promise<string> {
    const known = await this.#find(idOrPath)
    if (known?.presence.kind === 'ready') return (await checkGguf(known.presence.path)).path
    if (known?.presence.kind === 'unusable') throw new CrosscheckError('model', known.presence.reason)
    if (known || idOf(idOrPath).startsWith('hf:')) {
      const remedy = `Get it under Models in the app, or with "crosscheck models pull ${idOrPath}".`
      const disk = this.#settings.read().modelsFolder
      const cause =
        disk && !existsSync(disk) ? `is not here: the models folder ${disk} is missing` : 'is not downloaded'
      throw new CrosscheckError('model', `${known?.name ?? idOrPath} ${cause}. ${remedy}`)
    }
    return modelAt(idOrPath)
  }

  async locate(id: string, options: OpenOptions): Promise<{ file: GgufFile; settings: LoadSettings }> {
    if (id === STARTER) return { file: await ensureStarter(options), settings: STARTER_SETTINGS }
    const file = await inspectGguf(await this.#pathOf(id))
    return { file, settings: this.#settingsOf(idOf(id), file) }
  }

  #settingsOf(id: string, file: GgufFile): LoadSettings {
    const entry = catalogueEntry(id)
    const settings = entry ? { ...entry.settings, name: entry.name } : (familySettings(file.name) ?? {})
    return this.#anyway.has(id) ? { ...settings, anyway: true } : settings
  }
}
