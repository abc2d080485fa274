/** Tables of odds with two axes. */

import { el, withShare } from "./dom.js";

/** A word in the colour that it has in a grid. @type {(tone: string, words: string) => HTMLElement} */
export const key = (tone, words) => el("span", `key ${tone}`, words);

/** @type {(words: import("./dom.js").Child, share: number) => HTMLElement} */
export const shaded = (words, share) => withShare(el("td", "shaded", words), share);

/**
 * @param {[string, number[]]} down the label and the values of the rows
 * @param {[string, number[]]} across and of the columns
 * @param {(row: number, column: number) => HTMLElement} cell
 */
export function grid([rowLabel, rows], [columnLabel, columns], cell) {
  const head = el("tr", {}, el("td"), ...columns.map((it) => el("th", { scope: "col" }, it)));
  const body = rows.map((row) =>
    el("tr", {}, el("th", { scope: "row" }, row), ...columns.map((column) => cell(row, column))),
  );
  return el(
    "div",
    "axes",
    el("h3", "across", columnLabel),
    el("h3", "down", rowLabel),
    el("table", "grid", head, ...body),
  );
}
