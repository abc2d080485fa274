/** What differs between two texts, line by line. */

import { el } from "../shared/dom.js";

/** @typedef {[sign: "+" | "-" | " ", line: string]} Line */

/** This many unchanged lines are shown on each side of a change. */
const CONTEXT = 2;
/** Texts whose changed parts need a larger table than this are shown as replaced whole. */
const MOST_CELLS = 4_000_000;

/** Keeps the longest run of lines that both have. @type {(old: string[], now: string[]) => Line[]} */
function compare(old, now) {
  const width = now.length + 1;
  const common = new Uint16Array(
    (old.length + 1) * width > MOST_CELLS ? 0 : (old.length + 1) * width,
  );
  const after = (/** @type {number} */ a, /** @type {number} */ b) => common[a * width + b] ?? 0;
  for (let a = common.length > 0 ? old.length : 0; a-- > 0;)
    for (let b = now.length; b-- > 0;)
      common[a * width + b] =
        old[a] === now[b] ? after(a + 1, b + 1) + 1 : Math.max(after(a + 1, b), after(a, b + 1));
  /** @type {Line[]} */
  const lines = [];
  for (let [a, b] = [0, 0]; a < old.length || b < now.length;) {
    if (old[a] === now[b]) lines.push([" ", old[(b++, a++)]]);
    else if (b === now.length || (a < old.length && after(a + 1, b) >= after(a, b + 1)))
      lines.push(["-", old[a++]]);
    else lines.push(["+", now[b++]]);
  }
  return lines;
}

/** @type {(old: string, now: string) => HTMLElement} */
export function changesBetween(old, now) {
  const lines = compare(old.trimEnd().split("\n"), now.trimEnd().split("\n"));
  const isShown = lines.map((_, at) =>
    lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(([sign]) => sign !== " "),
  );
  if (!isShown.includes(true)) return el("p", "soft", "Nothing has changed.");
  const tags = /** @type {const} */ ({ "+": "ins", "-": "del", " ": "span" });
  const shown = lines.map(([sign, line], at) =>
    isShown[at]
      ? el(tags[sign], {}, `${sign} ${line}`)
      : isShown[at - 1] && el("span", "soft", "…"),
  );
  return el("pre", { class: "changes", tabindex: "0" }, ...shown);
}
