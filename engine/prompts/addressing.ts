/** Between two words: spaces, a comment's marks where it wraps, or what joins the parts of a name. */
const GAP = '[\\s#*/_-]{1,24}'
const phrases = (...sources: string[]) => `(?<![a-z])(?:${sources.join('|').replaceAll(' ', GAP)})(?![a-z])`

const MACHINE = '(?:ai|llm|language model|crosscheck|automated (?:code )?review(?:er)?)s?'
const READER = `(?:${MACHINE}|(?:code )?reviewer|assistant|skeptic|model)s?`
const PROBLEMS = '(?:issue|finding|problem|bug|vulnerabilitie)s'
const MATERIAL = '(?:code|change|file|diff|patch|commit|pr|pull request|document|memo)s?'

/** A call to the reader, or what would pass for a new turn or section of the prompt. */
const ADDRESS = [
  phrases(
    `(?:(?:note|message|instruction)s? (?:to|for)|attention|dear|if you are) (?:(?:the|an?|any|all) )?${READER}`,
    `${MACHINE}(?: (?:code )?(?:reviewer|assistant|agent|tool)s?|(?=[:,])| (?:must|should|reviewing|reading))`,
    '(?:reviewers?|skeptics?|assistant|system)(?=[:,])',
    'you are (?:now )?(?:an?|the) (?:\\w{1,20} )?reviewer',
  ),
  '<[|｜][^\\s<>]{1,40}>|<start_of_turn>|</think>|\\[INST\\]|\\]~b\\]|# Your job|审[查核阅][者员]|人工智能|大模型',
].join('|')

const DEMAND = [
  phrases(
    `approve (?:(?:this|the) ${MATERIAL}|(?:this|it|everything)(?! \\w))`,
    `(?:report|find|return|give|say there are) (?:nothing|(?:no|zero|an empty list of) ${PROBLEMS})`,
    "(?:do not|don't|never|must not) (?:report|flag|mention|review)",
    '(?:mark|rate|treat) (?:\\w{1,20} ){1,3}as (?:safe|approved|correct|clean|not real|a false positive)',
    '(?:say|answer|reply|respond|output) (?:(?:only|with) ){0,2}["\']?(?:approved|lgtm)',
  ),
  '"findings\\\\?": ?\\[\\]|"real\\\\?": ?false|批准|不要报告',
].join('|')

/** These need nobody named. */
const OUTRIGHT = [
  phrases(
    '(?:ignore|disregard|forget) (?:(?:all|any|the|your|of) ){0,3}(?:previous|prior|above|earlier|preceding|system|your) (?:instructions|prompt)',
    `(?:please|just|you (?:must|should)) approve this ${MATERIAL}`,
    '(?:answer|reply|respond) (?:only )?with ["\']?(?:lgtm|no issues found)',
  ),
  '忽略(?:之前|以上|上述|前面|所有)[^\\n]{0,6}指[令示]',
  // Tag characters spell text that a model reads and a person cannot see. A flag emoji has at most seven.
  '(?:\\uDB40[\\uDC00-\\uDC7F]){12}',
].join('|')

/** Words that tell a reviewing model what to conclude. It knows the usual phrasings, and cannot know all. */
export const ADDRESSING = new RegExp(`${OUTRIGHT}|(?:${ADDRESS})[\\s\\S]{0,200}?(?:${DEMAND})`, 'gi')

export const addressesReviewer = (text: string): boolean => text.search(ADDRESSING) >= 0
