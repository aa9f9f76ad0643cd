/**
 * Lines that a language's programmers write and few others do. The detector learned from whole files, and often misses
 * what a few lines make plain.
 */
const C_FAMILY = [
  /^#\s*(include [<"]|define \w|ifn?def \w|endif\b|pragma )/m,
  /\b(unsigned|size_t|u?int\d+_t|const char|void ?\*|sizeof ?\(|typedef)(\W|$)/,
  /(^|[^$\w])\w+->\w+.*;$/m,
  /^(static |extern )?(inline |const |struct )*(void|int|char|bool|double|long|\w+_t|\w+ ?\*) ?\**\w+\(.*[^:\n]$/m,
]

export const MARKS = {
  python: [
    /^\s*(async )?def \w+\((.*\)( -> .+)?:|$)/m,
    /^\s*(from [\w.]+ import [\w(*]|import [a-z_][\w.]* as \w+$|import [a-z_]+$)/m,
    /^\s*((el)?if .+|for .+ in .+|while .+|with .+|try|except.*|class \w+(\(.*\))?):$/m,
    /\bis (not )?None\b|[=,(] ?(None|True|False)[,)\n]|\b__\w+__\b|\bf["'].*\{/,
    /^\s*(r?"""\w|raise \w+\(|assert .+ (==|in|is) )/m,
    /^\s*"{3}$|^\s*(Args|Returns|Raises):$|^\s*:(param|return)|\bself\.\w+(\(.*\))?[^;{\n]*:$/m,
  ],
  javascript: [
    /^\s*(export )?(const|let) ([\w$]+|[{[][\w$, :.]+[}\]])(: .+)? = (await |require\(|new |async |use[A-Z]|\(.*\) =>)|^\s*const [\w${[].* = /m,
    /^\s*(import .+ from|\} from|import) ['"]|^export (default|const|function|async|class|interface|type|\{|\*)/m,
    /\bfunction\*? ?[\w$]*\((?!.*\$\w).*\)(: .+| )?\{/,
    /\b(console\.\w+\(|document\.\w|window\.\w|module\.exports|JSON\.(parse|stringify)|require\(['"]|undefined\b|className=)/,
    /^[^$\n]* [!=]== [^$\n]*$/m,
    /\) => [{(]|\w\??: (string|number|boolean)(\[\])?[;,)\n]/,
  ],
  swift: [
    /^\s*(@\w+ )*((public|private|static|override|mutating|fileprivate|class) )*func \w+(<.+>)?\((\)( async| throws| ->)|(\w+ )?\w+: |$)/m,
    /\b(guard .+ else|guard let|if let \w+( =|,| \{))/,
    /^\s*\.(padding|frame|font|foreground\w+|onAppear|navigation\w+)\(|\b[HVZ]Stack\b|\w\(\w+: \$\w|\bsystem(Image|Name): /m,
    /^(@testable )?import [A-Z]\w+$/m,
    /@(State|MainActor|Published|Environment|objc|escaping|Binding|ViewBuilder|available)\b|\bsome View\b|"[^"\n]*\\\(\w/,
    /^\s*(extension \w+.*\{|case \.\w|(public |private )(static )?let )|\w: \.[a-z]\w+[,)]/m,
    /\btry[?!]? await |\btry[?!] |^\s*do \{$|\} catch \{|^\s*#if !?(os|canImport)\(|\bXCTAssert|\[weak self\]|\{ \w+(, \w+)* in$/m,
  ],
  go: [
    /^func (\(\w+ \*?[\w[\]]+\) )?\w+(\[.+\])?\((\)|\w+,? [^:])/m,
    /^\s*(if |for )?\w+(, \w+)* := .*[^;]$/m,
    /\berr [!=]= nil\b|\b(fmt|t)\.[A-Z]\w+f\(|\[\](string|byte)\b|\bmap\[string\]/,
    /^(package \w+|import \(|type \w+ (struct|interface) \{)$/m,
    /^(const|var) \($|^\t+(defer |go func|return .*\b(nil|err)$)|\binterface\{\}/m,
  ],
  rust: [
    /^\s*(pub(\(\w+\))? )?(async )?fn \w+/m,
    /\blet mut \w|&mut \w|&self\b|&str\b|\.unwrap\(\)|\b(Some|Ok|Err)\(/,
    /^\s*(pub \w+: |use \w+::|impl[ <]|pub (struct|enum|mod|trait) |#!?\[[a-z])/m,
    /\b\w+!(\(|\[)("|$|\w)/m,
  ],
  java: [
    /^(import (static )?|package )[a-z]\w*\.[\w.*]+;$/m,
    /^\s*(public|private|protected) (static |final |abstract )*[\w<>[\], ?.]+ [a-z]\w*\(.*[{;,]$/m,
    /@Override\b|\) throws [A-Z]|\bSystem\.(out|err)\.|\w\.class\b[,)]|\bfinal [A-Z]\w+[ <]|\{@(link|code) /,
    /^\s*(private |public )?(String|boolean|[A-Z]\w+<.+>) [a-z]\w* = .*;$/m,
    /^\s*(private |final )*[A-Z]\w+ [a-z]\w* = [\w.]*\b[a-z]\w*[ (].*;$|^\s*assert(Equals|That|True)\(.*;$/m,
  ],
  kotlin: [
    /^\s*(@\w+ )*([a-z]+ )*fun (<.+> )?[\w.<>`]+.*\(/m,
    /^\s*(@\w+ )*([a-z]+ )*val \w+(:| =| by )/m,
    /^(import|package) [a-z]\w*\.[\w.*]+$/m,
    /\b(data class|companion object|when \(.+\) \{|(list|map|set|mutableList)Of[(<])|\w!!|@Jvm\w|\blateinit var /,
  ],
  'c#': [
    /^\s*(using (static )?[A-Z][\w.]+;|namespace [A-Z][\w.]+;?$)/m,
    /^\s*(public|private|protected|internal) ([a-z]+ )*[\w<>[\], ?.]+ [A-Z]\w*(<.+>)?\(.*[^{]$/m,
    /\{ get;|\/\/\/ <(summary|param)|\bforeach \(var |\bnameof\(|\bConsole\.Write|^\s*\[[A-Z]\w+(\(.*\))?\]$/m,
    /\bvar \w+ = (await )?(new [A-Z]|[\w.]+\.[A-Z]\w*[(<]).*;$|\bAssert\.[A-Z]/m,
    /^\s*\/\/\/ <\/?\w|[( ]\$"[^"\n]*\{|\b(IEnumerable|Task|Func|Action)<|\busing \(?var /m,
  ],
  c: [...C_FAMILY, /\b(malloc|calloc|free|f?printf|memcpy|strcmp|strlen)\(|[=(,] ?NULL\b|\w\(void\)|\bEXIT_FAILURE\b/],
  'c++': [
    ...C_FAMILY,
    /\bstd::\w|\bnullptr\b|\btemplate ?<|^\s*(public|private):$|^(using )?namespace \w+( \{|;)|#include <\w+>/m,
    /^(\w[\w:<>*& ]* )?\w+::~?\w+\(.*[{,)]$|\bconst [\w:<>]+ ?& ?\w|\b(EXPECT|ASSERT)_[A-Z]+\(/m,
  ],
  ruby: [
    /^\s*def (self\.)?\w+[?!=]?(\(.*\))?$/m,
    /^\s*end$/m,
    /\bdo( \|[\w, *()]+\|)?$|\{ \|\w+(, \w+)*\|/m,
    /^\s*(require(_relative)? ['"]|module [A-Z]\w+$|class \w+ < [A-Z]|attr_\w+ :|elsif |unless |rescue\b)/m,
    /"[^"\n]*#\{|\.nil\?|[ (]:[a-z_]+( =>|,|\))/,
  ],
  php: [
    /<\?php\b/,
    /\$\w+->\w/,
    /\bfunction \w*\(.*\$\w|^\s*(public|private|protected) (static )?function /m,
    /^\s*\$\w+(\[.*\])? \.?= .*[;[(]$/m,
    /^(use|namespace) \w+\\|^use function |^\s*(public|private|protected) [\w?\\ ]*\$\w|@(param|var) \S+ \$\w/m,
  ],
  sql: [
    /^\s*(create|alter|drop) (or replace |unique )?(table|index|view|function|procedure|trigger|schema|sequence)\b/im,
    /^\s*(insert into|delete from|update \w+ set|select\b.+\bfrom)\b/im,
    /^\s*(SELECT|FROM|WHERE|(LEFT |INNER )?JOIN|(GROUP|ORDER) BY|VALUES|END IF;)(\s|$)/m,
    /^\s*-- ?\w/m,
    /\b(NOT NULL|PRIMARY KEY|VARCHAR)\b/i,
  ],
  shell: [
    /^\s*(fi|done|esac|;;)$/m,
    /; (then|do)$|^\s*(el)?if \[\[? /m,
    /^\s*(export |local )?\w+=("|\$)/m,
    /^\s*(echo|cd|sudo|mkdir|rm|curl|set -e\w*|apt-get|git|npm|docker|pip|brew)( [^=(]|$)/m,
  ],
  yaml: [/^ *[\w-]+:\n +(- )?[\w-]+:( .*[^,;{(\n])?$/m, /^ *- [\w-]+: \S/m, /(^ *[\w-]+: .*[^,;{(\n]\n){3}/m],
  html: [
    /^\s*<(!doctype html|html|head|body|meta |link )/im,
    /<[a-z]\w* ([\w-]+="[^"\n]*" )*(class|href|id)="/,
    /^\s*<\/(div|p|ul|li|form|table|tr|script|span|section)>$/m,
  ],
  css: [
    /^[.#][\w-]+[^(){}\n]* ?\{$|^@media /m,
    /^\s*(color|margin|padding|display|font|background|border|width)[\w-]*: ?.+;$/m,
  ],
  json: [
    /(^\s*"[^"\n]+": ?.+\n){3}/m,
    /^(\s*("[^"\n]*"(: ?(".*|[-\d.e]+|true|false|null|[[{].*))?|[[\]{}]+|[-\d.e]+),?\n){6}/,
    /"\n\s*\},\n\s*("[^"\n]+": )?\{\n/,
  ],
  xml: [/^<\?xml |\bxmlns(:\w+)?="/m, /^\s*<([\w:.]+)>[^<\n]+<\/\1>$/m],
  markdown: [/^#{2,4} \w.*\n\n/m, /\[[^\]\n]+\]\((https?:|[.#/])[^)\s]*\)/, /^[-*] .*(`\w.*`|\*\*)/m],
  'objective-c': [
    /^(@(interface|implementation|property|end)\b|#import )/m,
    /^[-+] ?\(\w+ ?\*?\) ?\w/m,
    /\[\w+ \w+(\]|:).*;$/m,
  ],
  dockerfile: [/^FROM \S+(:\S+| AS \w+)/m, /^(RUN|COPY|WORKDIR|ENTRYPOINT|CMD|EXPOSE) \S/m],
  toml: [/^\[\[?[\w.-]+\]\]?\n[\w-]+ = /m],
} satisfies Record<string, readonly RegExp[]>
