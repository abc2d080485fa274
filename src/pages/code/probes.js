/**
 * Puts probes into JavaScript, with which runner.js finds the line of a fault that has no stack.
 * Such code is run only after that fault, so a mistake here costs a line number and nothing else.
 */

import { isCode, partnersIn, tokensOf } from "./syntax.js";

/** @typedef {import("./syntax.js").Token} Token */

/** Each probe is given the line of its statement, and none adds a line. @param {string} code */
export function withProbes(code) {
  const all = tokensOf(code, "js");
  const [tokens, partners] = [all.filter(isCode), partnersIn(all)];
  const places = new Map(tokens.map((token, at) => [token, at]));
  const partnerOf = (/** @type {number} */ at) =>
    places.get(/** @type {Token} */ (partners.get(tokens[at]))) ?? -1;
  const lineOf = (/** @type {Token} */ { at }) => code.slice(0, at).split("\n").length;
  /** @type {Map<Token, string>} */
  const texts = new Map();
  /** @type {(token: Token, probe: string) => void} */
  const before = (token, probe) =>
    void texts.set(token, `if (${probe}(${lineOf(token)})); else ${token.text}`);
  tokens.forEach((token, at) => {
    if (token.kind !== "keyword" || tokens[at + 1]?.text === ":") return;
    if (token.text === "return") before(token, "probes.returns");
    const isLoop = ["for", "while"].includes(token.text) && tokens[at + 1]?.text === "(";
    if (!isLoop) return;
    const blockStart = tokens[at - 1]?.text === "}" ? tokens[partnerOf(at - 1) - 1] : undefined;
    const start = token.text === "while" && blockStart?.text === "do" ? blockStart : token;
    before(start, "probes.enters");
    const head = tokens.slice(at + 1, partnerOf(at + 1));
    const opener = token.text === "while" ? head[0] : head.find(({ text }) => text === ";");
    if (!opener) return;
    const isEmpty = head[head.indexOf(opener) + 1]?.text === ";";
    texts.set(opener, `${opener.text}probes.loops(${lineOf(start)}), ${isEmpty ? "true" : ""}`);
  });
  return all.map((token) => texts.get(token) ?? token.text).join("");
}
