import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type GGUFTypedMetadata, GGUFValueType, serializeGgufMetadata } from '@huggingface/gguf'
import { z } from 'zod'

const Config = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  num_key_value_heads: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  vocab_size: z.int(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  pad_token_id: z.int(),
})
const Tokenizer = z.object({
  added_tokens: z.array(z.object({ id: z.int() })),
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: z.array(z.string()) }),
})
const TokenizerConfig = z.object({ chat_template: z.string() })

const NORMAL_TOKEN = 1
const CONTROL_TOKEN = 3
const MOSTLY_Q8_0 = 7

const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32, UINT64 } = GGUFValueType
const text = (value: string) => ({ value, type: STRING })
const count = (value: number) => ({ value, type: UINT32 })
const real = (value: number) => ({ value, type: FLOAT32 })

/** The GGUF's key-value section, unpadded, from the JSON files in `folder`. */
export async function readMetadata(folder: string, tensors: number): Promise<{ bytes: Uint8Array; headSize: number }> {
  const read = async (name: string): Promise<unknown> => JSON.parse(await readFile(join(folder, name), 'utf8'))
  const config = Config.parse(await read('config.json'))
  const tokenizer = Tokenizer.parse(await read('tokenizer.json'))
  const { chat_template } = TokenizerConfig.parse(await read('tokenizer_config.json'))

  const tokens = Object.entries(tokenizer.model.vocab)
    .sort(([, a], [, b]) => a - b)
    .map(([token]) => token)
  const added = new Set(tokenizer.added_tokens.map(({ id }) => id))
  const types = tokens.map((_, id) => (added.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN))
  const headSize = config.hidden_size / config.num_attention_heads
  const metadata = {
    version: count(3),
    tensor_count: { value: BigInt(tensors), type: UINT64 },
    // Counted by the serializer.
    kv_count: { value: 0n, type: UINT64 },
    'general.architecture': text('llama'),
    'general.name': text('SmolLM2 135M Instruct'),
    'general.license': text('apache-2.0'),
    'general.file_type': count(MOSTLY_Q8_0),
    'general.quantization_version': count(2),
    'llama.block_count': count(config.num_hidden_layers),
    'llama.context_length': count(config.max_position_embeddings),
    'llama.embedding_length': count(config.hidden_size),
    'llama.feed_forward_length': count(config.intermediate_size),
    'llama.attention.head_count': count(config.num_attention_heads),
    'llama.attention.head_count_kv': count(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': real(config.rms_norm_eps),
    'llama.rope.freq_base': real(config.rope_theta),
    'llama.rope.dimension_count': count(headSize),
    'llama.vocab_size': count(config.vocab_size),
    'tokenizer.ggml.model': text('gpt2'),
    'tokenizer.ggml.pre': text('smollm'),
    'tokenizer.ggml.tokens': { value: tokens, type: ARRAY, subType: STRING },
    'tokenizer.ggml.token_type': { value: types, type: ARRAY, subType: INT32 },
    'tokenizer.ggml.merges': { value: tokenizer.model.merges, type: ARRAY, subType: STRING },
    'tokenizer.ggml.bos_token_id': count(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': count(config.eos_token_id),
    'tokenizer.ggml.padding_token_id': count(config.pad_token_id),
    'tokenizer.ggml.add_bos_token': { value: false, type: BOOL },
    'tokenizer.chat_template': text(chat_template),
  }
  return { bytes: serializeGgufMetadata(metadata as GGUFTypedMetadata, { alignment: 1 }), headSize }
}
