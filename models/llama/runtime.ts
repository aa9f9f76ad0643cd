import { createHash } from 'node:crypto'
import { availableParallelism } from 'node:os'
import type { GbnfJsonSchema, Llama, LlamaContext, LlamaGrammar, LlamaModel as Weights } from 'node-llama-cpp'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { GgufFile } from '../gguf-file'
import type { AnswerSchema, OpenOptions, Profile } from '../model'
import { defaultProfile } from '../profile'
import { ChatFormat } from './chat-format'
import { toGrammarSchema } from './grammar'
import { LlamaModel } from './llama-model'
import { freeCores, requestedThreads } from './threads'

export interface LoadSettings {
  /** Default: the file's name. */
  readonly name?: string
  /** For each sequence. Default: what fits in memory, up to 32,768. */
  readonly contextSize?: number
  /** Default: the most of 4, 2 and 1 that fits. */
  readonly sequences?: number
  readonly profile?: Profile
  /** Extra variables for the model's Jinja template, such as `reasoning_effort`. */
  readonly templateParameters?: Readonly<Record<string, string | number | boolean>>
  readonly caveats?: readonly string[]
}

/** Room for a prompt beside the default profile's longest thought and answer. */
const DEFAULT_CONTEXT = { min: 16_384, max: 32_768 }
const DEFAULT_SEQUENCES = [4, 2, 1]
const SMALLEST_CONTEXT = 4096

// The library is an ES module with top-level await, which a CommonJS bundle can load only this way.
const importLibrary = () => import('node-llama-cpp')
type Library = Awaited<ReturnType<typeof importLibrary>>

/** The one place that loads node-llama-cpp. */
export class LlamaRuntime {
  #llama: Llama | undefined
  /** llama.cpp logs why a load failed, and then throws an error that does not say. */
  #firstLoggedError: string | undefined

  async load(file: GgufFile, settings: LoadSettings, { signal, onProgress }: OpenOptions): Promise<LlamaModel> {
    const name = settings.name ?? file.name
    const message = `Loading ${name}`
    onProgress({ message, fraction: null })
    const threads = requestedThreads()
    let weights: Weights | undefined
    try {
      const library = await importLibrary()
      const llama = await this.#start(library)
      this.#firstLoggedError = undefined
      // The context takes this as its ceiling; `fitThreads` then works below it.
      llama.maxThreads = threads ?? Math.min(llama.cpuMathCores, availableParallelism())
      weights = await llama.loadModel({
        modelPath: file.path,
        loadSignal: signal,
        onLoadProgress: (fraction) => onProgress({ message, fraction }),
      })
      const format = new ChatFormat(weights, chatWrapperOf(library, weights, settings))
      const context = await createContext(library, weights, settings, signal)
      await this.fitThreads()
      await warmUp(context, format)
      signal.throwIfAborted()
      return new LlamaModel({
        info: {
          name,
          fingerprint: createHash('sha256')
            .update(JSON.stringify([file.fingerprint, settings.templateParameters ?? {}]))
            .digest('hex')
            .slice(0, 32),
          backend: llama.gpu || 'cpu',
          contextSize: context.contextSize,
          parallel: context.totalSequences,
          caveats: [...(settings.caveats ?? []), ...caveatsOf(llama, weights)],
        },
        profile: settings.profile ?? defaultProfile(format.thought !== undefined),
        context,
        format,
        grammarFor: grammarCompiler(library, weights),
      })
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

  /** Without a GPU, limits the threads to the cores that are free now. */
  async fitThreads(): Promise<void> {
    const llama = this.#llama
    if (llama && !llama.gpu) llama.maxThreads = requestedThreads() ?? Math.min(llama.cpuMathCores, await freeCores())
  }

  async dispose(): Promise<void> {
    const llama = this.#llama
    this.#llama = undefined
    await llama?.dispose()
  }

  async #start({ getLlama, LlamaLogLevel }: Library): Promise<Llama> {
    this.#llama ??= await getLlama({
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      // The default logger prints, and standard output is for the result alone.
      logger: (_level, line) => {
        this.#firstLoggedError ??= line.trim()
      },
    }).catch((cause: unknown) => {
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

function chatWrapperOf(library: Library, weights: Weights, { templateParameters }: LoadSettings) {
  const { resolveChatWrapper, Gemma4ChatWrapper, HarmonyChatWrapper } = library
  const reasoningEffort = (['low', 'medium', 'high'] as const).find((is) => is === templateParameters?.reasoning_effort)
  const customWrapperSettings = {
    harmony: { reasoningEffort },
    jinjaTemplate: { additionalRenderParameters: templateParameters },
  }
  const wrapper = resolveChatWrapper(weights, { warningLogs: false, customWrapperSettings })
  // The library's own wrappers ignore the parameters, but only these two describe their models' thoughts.
  if (!templateParameters || wrapper instanceof HarmonyChatWrapper || wrapper instanceof Gemma4ChatWrapper)
    return wrapper
  return resolveChatWrapper(weights, { type: 'jinjaTemplate', warningLogs: false, customWrapperSettings })
}

async function createContext(
  { InsufficientMemoryError }: Library,
  weights: Weights,
  settings: LoadSettings,
  createSignal: AbortSignal,
): Promise<LlamaContext> {
  const trained = weights.trainContextSize
  let failure: unknown
  for (const sequences of settings.sequences ? [settings.sequences] : DEFAULT_SEQUENCES) {
    const min = Math.min(sequences > 1 ? DEFAULT_CONTEXT.min : SMALLEST_CONTEXT, trained)
    const contextSize = settings.contextSize ?? { min, max: Math.min(DEFAULT_CONTEXT.max, trained) }
    try {
      return await weights.createContext({ sequences, contextSize, createSignal })
    } catch (error) {
      if (!(error instanceof InsufficientMemoryError)) throw error
      failure = error
    }
  }
  throw failure
}

/** A GPU that is out of memory says so at the first decode, not at load. */
async function warmUp(context: LlamaContext, format: ChatFormat): Promise<void> {
  const sequence = context.getSequence()
  await sequence.evaluateWithoutGeneratingNewTokens(format.plain('Ready?'))
  await sequence.dispose()
}

function grammarCompiler({ LlamaGrammarEvaluationState, LlamaJsonSchemaGrammar }: Library, model: Weights) {
  return (schema: AnswerSchema) => {
    const grammar: LlamaGrammar = new LlamaJsonSchemaGrammar<GbnfJsonSchema>(model.llama, toGrammarSchema(schema))
    return new LlamaGrammarEvaluationState({ model, grammar })
  }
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
