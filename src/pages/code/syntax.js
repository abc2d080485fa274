/** Cuts code into tokens, well enough to colour it. Any text comes out whole, valid or not. */

/**
 * @typedef {"comment" | "string" | "number" | "keyword" | "word" | "bracket" | "other"} Kind
 * @typedef {{kind: Kind, text: string, at: number}} Token
 */

const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?`;
const REGULAR_EXPRESSION = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/[a-z]*/y;

/** @type {(comment: string, string: string, keywords: string) => {pattern: RegExp, keywords: Set<string>}} */
const grammar = (comment, string, keywords) => ({
  pattern: new RegExp(
    String.raw`(?<comment>${comment})|(?<string>${string}|${QUOTED})|(?<number>\d[\w.]*)` +
      String.raw`|(?<word>[\p{L}_$][\p{L}\d_$]*)|(?<bracket>[()[\]{}])|\s+|[^]`,
    "uy",
  ),
  keywords: new Set(keywords.split(" ")),
});

const GRAMMARS = {
  js: grammar(
    String.raw`//.*|/\*[^]*?(?:\*/|$)`,
    "`(?:\\\\[^]|[^`\\\\])*`?",
    "async await break case catch class const continue default delete do else extends false finally " +
      "for function if in instanceof let new null of return switch this throw true try typeof " +
      "undefined var void while yield",
  ),
  py: grammar(
    "#.*",
    `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`,
    "False None True and as assert break class continue def del elif else except finally for from " +
      "global if import in is lambda nonlocal not or pass raise return try while with yield",
  ),
};

/** @type {(code: string, language: keyof typeof GRAMMARS) => Token[]} */
export function tokensOf(code, language) {
  const { pattern, keywords } = GRAMMARS[language];
  /** @type {Token[]} */
  const tokens = [];
  /** This is the last token that is neither space nor comment. @type {Token | undefined} */
  let last;
  for (let at = 0; at < code.length; at += tokens[tokens.length - 1].text.length) {
    pattern.lastIndex = REGULAR_EXPRESSION.lastIndex = at;
    const { 0: text, groups = {} } = /** @type {RegExpExecArray} */ (pattern.exec(code));
    const kind = /** @type {Kind} */ (Object.keys(groups).find((it) => groups[it]) ?? "other");
    const divides =
      last && /^(word|number|string)$|[)\]]$/.test(last.kind === "bracket" ? last.text : last.kind);
    const literal = language === "js" && text === "/" && !divides && REGULAR_EXPRESSION.exec(code);
    const isKeyword = keywords.has(text) && last?.text !== ".";
    tokens.push(
      literal
        ? { kind: "string", text: literal[0], at }
        : { kind: isKeyword ? "keyword" : kind, text, at },
    );
    if (isCode(tokens[tokens.length - 1])) last = tokens[tokens.length - 1];
  }
  return tokens;
}

/** @param {Token} token */
export const isCode = ({ kind, text }) => kind !== "comment" && text.trim() !== "";

/** Gives each bracket its partner, if it has one. @param {Token[]} tokens */
export function partnersIn(tokens) {
  /** @type {Map<Token, Token>} */
  const partners = new Map();
  /** @type {Token[]} */
  const open = [];
  for (const token of tokens.filter(({ kind }) => kind === "bracket")) {
    const last = open[open.length - 1];
    if ("([{".includes(token.text)) open.push(token);
    else if (["()", "[]", "{}"].includes(last?.text + token.text)) {
      partners.set(token, last).set(last, token);
      open.pop();
    }
  }
  return partners;
}
