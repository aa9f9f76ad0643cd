/** The pieces that tokenizers cut text into before they look anything up. */
const PIECE = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{N}]+/gu
/** No context is smaller, so a lower count is a server that leaves out what it had cached. */
const SMALLEST_CUT = 1000

/** Errs on the high side for code and prose. Many tokenizers spend a token on each digit. */
export function estimateTokens(text: string): number {
  const digits = text.length - text.replace(/\d/g, '').length
  return digits + Math.ceil((Buffer.byteLength(text) - digits) / 3)
}

/** True if the server read fewer tokens than this prompt could make. Ollama cuts a long prompt without a word. */
export const wasTruncated = (prompt: string, tokensRead: number): boolean =>
  tokensRead >= SMALLEST_CUT && tokensRead < (prompt.match(PIECE)?.length ?? 0) * 0.8
