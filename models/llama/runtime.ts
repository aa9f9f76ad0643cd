import { createHash } from 'node:crypto'
import { availableParallelism } from 'node:os'
import { compact } from 'es-toolkit'
import type { Llama, LlamaModel as Weights } from 'node-llama-cpp'
import { importUnpacked } from '../../platform/unpacked'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { estimateNeeds } from '../fit/estimate'
import { decideFit, type Fit } from '../fit/fit'
import { measureMemory } from '../fit/memory'
import { describeShape } from '../fit/shapes'
import type { GgufFile } from '../gguf-file'
import type { Model, OpenOptions, Profile } from '../model'
import { defaultProfile } from '../profile'
import { ChatFormat } from './chat-format'
import { openContext } from './context'
import { grammarCompiler } from './grammar'
import { LlamaModel } from './llama-model'
import { freeCores, requestedThreads } from './threads'

export interface LoadSettings {
  /** Default: the file's name. */
  readonly name?: string
  /** The most wanted for each sequence; lowered to what fits. Default: 32,768. */
  readonly contextSize?: number
  /** The most wanted; lowered to what fits. Default: 4. */
  readonly sequences?: number
  readonly profile?: Profile
  /** Extra variables for the model's Jinja template, such as `reasoning_effort`. */
  readonly templateParameters?: Readonly<Record<string, string | number | boolean>>
  /** Renders the model's Jinja template, and so skips the library's search for a wrapper, which blocks for seconds. */
  readonly usesOwnTemplate?: boolean
  /** Leaves the context at its full size though other apps hold the memory. */
  readonly anyway?: boolean
  readonly caveats?: readonly string[]
}

export interface LoadOptions extends OpenOptions {
  readonly onComputing: (computing: boolean) => void
}

type Library = typeof import('node-llama-cpp')
const importLibrary = () => importUnpacked<Library>('node-llama-cpp')

export const fingerprintOf = (file: GgufFile, { templateParameters = {} }: LoadSettings): string =>
  createHash('sha256')
    .update(JSON.stringify([file.fingerprint, templateParameters]))
    .digest('hex')
    .slice(0, 32)

const profileOf = ({ profile }: LoadSettings, { thought }: ChatFormat) =>
  profile ?? defaultProfile(thought !== undefined)

/** The one place that loads node-llama-cpp. */
export class LlamaRuntime {
  #llama: Promise<Llama> | undefined
  /** llama.cpp logs why a load failed, and then throws an error that does not say. */
  #firstLoggedError: string | undefined

  /** `reclaimedBytes` is memory that is taken now, but would be freed before this model is loaded. */
  async planFit(file: GgufFile, settings: LoadSettings, reclaimedBytes: number): Promise<Fit> {
    return (await this.#plan(file, settings, reclaimedBytes)).fit
  }

  async load(file: GgufFile, settings: LoadSettings, options: LoadOptions): Promise<{ model: LlamaModel; fit: Fit }> {
    const { signal, onProgress, onComputing } = options
    const name = settings.name ?? file.name
    const message = `Loading ${name}`
    onProgress({ message, fraction: null })
    const threads = requestedThreads()
    const { fit, estimates, memory } = await this.#plan(file, settings, 0)
    signal.throwIfAborted()
    if (!fit.fits) throw new CrosscheckError('model', fit.summary)
    let weights: Weights | undefined
    try {
      const library = await importLibrary()
      const llama = await this.#start(library)
      this.#firstLoggedError = undefined
      // The context takes this as its ceiling; `fitThreads` then works below it.
      llama.maxThreads = threads ?? Math.min(llama.cpuMathCores, availableParallelism())
      weights = await llama.loadModel({
        modelPath: file.path,
        // Left to itself, the library quietly keeps layers on the CPU, which saves nothing where memory is shared.
        gpuLayers: llama.gpu === 'metal' ? 'max' : 'auto',
        // Its own check goes by the memory that is free now.
        ignoreMemorySafetyChecks: llama.gpu === 'metal',
        loadSignal: signal,
        onLoadProgress: (fraction) => onProgress({ message, fraction }),
      })
      const format = new ChatFormat(weights, chatWrapperOf(library, weights, settings))
      const { context, shape } = await openContext(
        weights,
        { planned: fit, candidates: estimates.candidates },
        { signal, onProgress, beforeWarmUp: () => this.fitThreads() },
      )
      const shrunk = `Memory ran out with ${describeShape(fit)}, so ${name} runs with ${describeShape(shape)}. Close other apps for more.`
      const model = new LlamaModel({
        info: {
          name,
          fingerprint: fingerprintOf(file, settings),
          backend: llama.gpu || 'cpu',
          contextSize: context.contextSize,
          parallel: context.totalSequences,
          caveats: [
            ...(settings.caveats ?? []),
            ...caveatsOf(llama, weights),
            ...compact([shape === fit ? fit.warning : shrunk]),
          ],
        },
        profile: profileOf(settings, format),
        context,
        format,
        grammarFor: grammarCompiler(library, weights),
        onComputing,
      })
      return { model, fit: shape === fit ? fit : decideFit(name, { ...estimates, candidates: [shape] }, memory) }
    } catch (error) {
      await weights?.dispose()
      signal.throwIfAborted()
      if (error instanceof CrosscheckError) throw error
      throw new CrosscheckError(
        'model',
        `${name} could not be loaded (${this.#firstLoggedError ?? messageOf(error)}). If memory is short, close other ` +
          'apps or choose a smaller model; otherwise download it again, or choose one that llama.cpp supports.',
        { cause: error },
      )
    }
  }

  /** All that a review needs of a model until it asks it something. It reads no weights. */
  async loadVocabulary(
    file: GgufFile,
    settings: LoadSettings,
  ): Promise<Pick<Model, 'countTokens' | 'profile' | 'dispose'>> {
    const library = await importLibrary()
    const vocabulary = await (await this.#start(library)).loadModel({ modelPath: file.path, vocabOnly: true })
    const format = new ChatFormat(vocabulary, chatWrapperOf(library, vocabulary, settings))
    return {
      countTokens: (text) => format.plain(text).length,
      profile: profileOf(settings, format),
      dispose: () => vocabulary.dispose(),
    }
  }

  /** Without a GPU, limits the threads to the cores that are free now. */
  async fitThreads(): Promise<void> {
    const llama = await this.#llama
    if (llama && !llama.gpu) llama.maxThreads = requestedThreads() ?? Math.min(llama.cpuMathCores, await freeCores())
  }

  async dispose(): Promise<void> {
    const llama = await this.#llama?.catch(() => undefined)
    this.#llama = undefined
    await llama?.dispose()
  }

  async #plan(file: GgufFile, settings: LoadSettings, reclaimedBytes: number) {
    const name = settings.name ?? file.name
    const library = await importLibrary()
    const llama = await this.#start(library)
    try {
      const header = await library.readGgufFileInfo(file.path, { sourceType: 'filesystem', logWarnings: false })
      const insights = await library.GgufInsights.from(header, llama)
      if (!insights.isSupportedByLlamaCpp) {
        throw new CrosscheckError(
          'model',
          `${name} has the architecture "${header.metadata.general.architecture}", which this version of llama.cpp ` +
            'cannot run. Choose another model, or serve this one through an endpoint.',
        )
      }
      const estimates = await estimateNeeds(insights, settings, llama.gpu || 'cpu')
      const measured = await measureMemory(llama)
      const memory = { ...measured, freeBytes: Math.min(measured.totalBytes, measured.freeBytes + reclaimedBytes) }
      return { fit: decideFit(name, estimates, memory, settings.anyway), estimates, memory }
    } catch (cause) {
      if (cause instanceof CrosscheckError) throw cause
      throw new CrosscheckError(
        'model',
        `The header of ${file.path} cannot be read (${messageOf(cause)}). Download the model again, or choose another.`,
        { cause },
      )
    }
  }

  #start({ getLlama, LlamaLogLevel }: Library): Promise<Llama> {
    this.#llama ??= getLlama({
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      // The default logger prints, and standard output is for the result alone.
      logger: (_level, line) => {
        this.#firstLoggedError ??= line.trim()
      },
    }).catch((cause: unknown) => {
      this.#llama = undefined
      throw new CrosscheckError(
        'model',
        `llama.cpp could not be started (${messageOf(cause)}). A Mac needs macOS 14 or later; ` +
          'otherwise install Crosscheck again.',
        { cause },
      )
    })
    return this.#llama
  }
}

function chatWrapperOf(library: Library, weights: Weights, { templateParameters, usesOwnTemplate }: LoadSettings) {
  const { resolveChatWrapper, Gemma4ChatWrapper, HarmonyChatWrapper } = library
  const reasoningEffort = (['low', 'medium', 'high'] as const).find((is) => is === templateParameters?.reasoning_effort)
  const customWrapperSettings = {
    harmony: { reasoningEffort },
    jinjaTemplate: { additionalRenderParameters: templateParameters },
  }
  const ownTemplate = () =>
    resolveChatWrapper(weights, { type: 'jinjaTemplate', warningLogs: false, customWrapperSettings })
  if (usesOwnTemplate) return ownTemplate()
  const wrapper = resolveChatWrapper(weights, { warningLogs: false, customWrapperSettings })
  // The library's own wrappers ignore the parameters, but only these two describe their models' thoughts.
  if (!templateParameters || wrapper instanceof HarmonyChatWrapper || wrapper instanceof Gemma4ChatWrapper)
    return wrapper
  return ownTemplate()
}

function caveatsOf(llama: Llama, weights: Weights): string[] {
  const caveats: string[] = []
  if (process.platform === 'darwin' && llama.gpu !== 'metal') {
    caveats.push('Metal is not in use, so reviews are slow. It needs Apple Silicon, macOS 14 and an arm64 Node or app.')
  }
  const layers = weights.fileInsights.totalLayers
  if (llama.gpu && weights.gpuLayers < layers) {
    caveats.push(
      `Only ${weights.gpuLayers} of ${layers} layers fit on the GPU, so reviews are slow. Try a smaller model.`,
    )
  }
  if (!weights.fileInfo.metadata.tokenizer.chat_template) {
    caveats.push('This model has no chat template, so its prompt format is a guess. Prefer an instruction-tuned build.')
  }
  return caveats
}
