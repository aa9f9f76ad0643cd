import pLimit from 'p-limit'
import { CrosscheckError } from '../shared/errors'
import { inspectGguf } from './gguf-file'
import type { LlamaModel } from './llama/llama-model'
import { LlamaRuntime } from './llama/runtime'
import type { Model, OpenOptions } from './model'
import { ensureStarter, STARTER_SETTINGS } from './starter/starter'

/** Holds one model at a time, and keeps it loaded from one review to the next. */
export class ModelHost {
  readonly #runtime = new LlamaRuntime()
  readonly #inTurn = pLimit(1)
  readonly #closing = new AbortController()
  #loaded: { readonly key: string; readonly model: LlamaModel } | undefined

  /** `choice` is `starter` or the path of a GGUF file. The model that was loaded before is disposed of. */
  acquire(choice: string | undefined, { signal, onProgress }: OpenOptions): Promise<Model> {
    const options = { signal: AbortSignal.any([signal, this.#closing.signal]), onProgress }
    return this.#inTurn(async () => {
      options.signal.throwIfAborted()
      const isStarter = choice === undefined || choice === 'starter'
      // Checked first, so that a wrong path does not cost the model that is loaded.
      const file = isStarter ? await ensureStarter(options) : await inspectGguf(choice)
      const key = JSON.stringify([isStarter, file])
      if (this.#loaded?.key === key && this.#loaded.model.usable) {
        await this.#runtime.fitThreads()
        return this.#loaded.model
      }
      // Two models may not fit in memory together.
      await this.#unload()
      const model = await this.#runtime.load(file, isStarter ? STARTER_SETTINGS : {}, options)
      this.#loaded = { key, model }
      return model
    })
  }

  dispose(): Promise<void> {
    this.#closing.abort(new CrosscheckError('model', 'Crosscheck is closing, so no model can be loaded.'))
    return this.#inTurn(async () => {
      await this.#unload()
      await this.#runtime.dispose()
    })
  }

  async #unload(): Promise<void> {
    const loaded = this.#loaded
    this.#loaded = undefined
    await loaded?.model.dispose()
  }
}
