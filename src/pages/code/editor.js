/**
 * A text box for code, with line numbers, colours and indenting. The colours are a copy of the text that
 * lies under the box, so the keyboard, undo and screen readers are the browser's own.
 */

import { el, fill } from "../shared/dom.js";
import { LANGUAGES } from "./starters.js";
import { partnersIn, tokensOf } from "./syntax.js";

const FEWEST_ROWS = 14;
const MOVES_THE_CARET = /^(Arrow|Page|Home$|End$)/;

export class Editor {
  #box = el("textarea", {
    "aria-label": "Your code",
    "aria-describedby": "editor-keys",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
  });
  #numbers = el("div", { class: "numbers", "aria-hidden": "true" });
  #colours = el("pre", { "aria-hidden": "true" });
  /** By its place in the code, each bracket has its element and its partner's. @type {Map<number, HTMLElement[]>} */
  #brackets = new Map();
  #language;
  /** Somebody who only tabs through, or has pressed Escape, must get out by Tab. */
  #indentsByTab = false;
  element = el("div", "editor", this.#numbers, el("div", "sheets", this.#colours, this.#box));

  /**
   * @param {string} code
   * @param {import("./starters.js").Language} language
   * @param {() => void} changed
   */
  constructor(code, language, changed) {
    this.#language = language;
    this.#box.value = code;
    this.#box.oninput = () => ((this.#indentsByTab = true), this.#draw(), changed());
    this.#box.onscroll = () => (this.#colours.scrollLeft = this.#box.scrollLeft);
    this.#box.onkeyup = () => this.#showPartners();
    this.#box.onclick = () => ((this.#indentsByTab = true), this.#showPartners());
    this.#box.onblur = () => (this.#indentsByTab = false);
    this.#box.onkeydown = (event) => this.#press(event);
    this.#draw();
  }

  get code() {
    return this.#box.value;
  }

  /** It can be undone. */
  set code(code) {
    this.#box.select();
    this.#type(code);
    this.#box.setSelectionRange(0, 0);
  }

  #draw() {
    const tokens = tokensOf(this.code, this.#language);
    const partners = partnersIn(tokens);
    const parts = new Map(
      tokens.map((token) => {
        const { kind, text } = token;
        const style = kind === "bracket" && !partners.has(token) ? "unpaired" : `is-${kind}`;
        return [token, ["word", "other"].includes(kind) ? text : el("span", style, text)];
      }),
    );
    const copy = document.createDocumentFragment();
    for (const part of parts.values()) copy.append(part);
    this.#colours.replaceChildren(copy);
    const pairs = [...partners].map((pair) => [pair[0].at, pair.map((it) => parts.get(it))]);
    this.#brackets = new Map(/** @type {[number, HTMLElement[]][]} */ (pairs));
    this.mark();
    this.#showPartners();
  }

  #showPartners() {
    const at = this.#box.selectionStart;
    for (const old of this.#colours.querySelectorAll(".paired")) old.classList.remove("paired");
    const pair = this.#brackets.get(at - 1) ?? this.#brackets.get(at) ?? [];
    for (const bracket of pair) bracket.classList.add("paired");
  }

  /** Draws the line numbers. @param {number} [faulty] */
  mark(faulty) {
    const count = this.code.split("\n").length;
    const line = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      el("div", at + 1 === faulty ? "faulty" : "", at + 1);
    fill(this.#numbers, ...Array.from({ length: count }, line));
    this.#box.rows = Math.max(FEWEST_ROWS, count + 1);
  }

  /** @param {number} line */
  select(line) {
    const lines = this.code.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, it) => sum + it.length + 1, 0);
    this.#box.focus({ preventScroll: true });
    this.#box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#numbers.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** Only this old command changes the text in a way that undo knows of. @param {string} text */
  #type(text) {
    this.#box.focus();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    if (key === "Escape") this.#indentsByTab = false;
    if (MOVES_THE_CARET.test(key)) this.#indentsByTab = true;
    if (ctrlKey || metaKey || altKey || isComposing) return;
    const { selectionStart: start, selectionEnd: end } = this.#box;
    const lineStart = this.code.slice(0, start).lastIndexOf("\n") + 1;
    const before = this.code.slice(lineStart, start);
    const { indent, opens } = LANGUAGES[this.#language];
    const isInIndent = start === end && before.endsWith(indent) && !before.trim();
    if (key === "Enter") {
      const deeper = opens.test(before.trimEnd()) ? indent : "";
      this.#type(`\n${/^[ \t]*/.exec(before)?.[0]}${deeper}`);
    } else if (isInIndent && ["Backspace", "}"].includes(key)) {
      this.#box.selectionStart = start - indent.length;
      this.#type(key === "}" ? key : "");
    } else if (key === "Tab" && this.#indentsByTab) {
      if (start === end && !shiftKey) this.#type(indent);
      else this.#shiftLines(lineStart, end, shiftKey);
    } else return;
    event.preventDefault();
  }

  /**
   * @param {number} start of a line
   * @param {number} end
   * @param {boolean} isOutward
   */
  #shiftLines(start, end, isOutward) {
    const { indent } = LANGUAGES[this.#language];
    const wasEmpty = this.#box.selectionStart === end;
    const to = wasEmpty ? `${this.code}\n`.indexOf("\n", end) : end;
    const old = this.code.slice(start, to);
    const shifted = isOutward
      ? old.replace(new RegExp(`^ {1,${indent.length}}`, "gm"), "")
      : old.replace(/^(?=.)/gm, indent);
    if (shifted === old) return;
    this.#box.setSelectionRange(start, to);
    this.#type(shifted);
    const caret = Math.max(start, end + shifted.length - old.length);
    this.#box.setSelectionRange(wasEmpty ? caret : start, caret);
  }
}
