/** The markers of the usual chat templates: ChatML, Llama, DeepSeek, Gemma, Mistral and MiniMax. */
const MARKER =
  /<[|｜][^\s<>]{1,40}>|<\/?(?:think|s|bos|eos|(?:start|end)_of_turn|(?:minimax:)?tool_(?:call|response))>|\[\/?(?:INST|SYSTEM_PROMPT)\]|\]~!?b[[\]]|\[e~\[/
/** Only its first character, since another marker may begin inside it. */
const MARKER_START = new RegExp(`(?=${MARKER.source}).`, 'g')

const JOINER = '\u2060'

export const MARKERS_NOTE =
  'Chat-template markers in the material have had U+2060 put after their first character. It is not in the original.'

/** A server turns these into control tokens even inside a message, so reviewed code could end the user's turn. */
export const breakMarkers = (text: string): string => text.replace(MARKER_START, `$&${JOINER}`)

/** So that a quote or an edit that copies a broken marker matches the file. JSON may spell the joiner as an escape. */
export const rejoinMarkers = (answer: string): string => answer.replace(/(?<=[<[\]])(?:\u2060|\\u2060)/g, '')
