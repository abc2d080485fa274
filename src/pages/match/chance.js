/** The chart of the chance to win, in a duel that is solved. */

import { el, percent, refresh, shape } from "../shared/dom.js";
import { label } from "../shared/names.js";

/**
 * The starter's chance to win at each step, with best play from there on.
 * @param {import("./playback.js").Kept} match
 */
export function chanceChart({ players, story }) {
  const [first, second] = players.map(label);
  /** @param {number} at */
  const across = (at) => percent(at / (story.length - 1), 2);
  const points = story.map(({ chance = 0 }, at) => ({ x: across(at), y: percent(1 - chance, 2) }));
  const line = points
    .slice(1)
    .map(({ x, y }, at) => shape("line", { x1: points[at].x, y1: points[at].y, x2: x, y2: y }));
  const mistakes = story.flatMap(({ mistake }, at) => (mistake ? [{ ...mistake, at }] : []));
  const dots = mistakes.map(({ at, side }) =>
    shape("circle", { cx: points[at].x, cy: points[at].y, r: "0.3em", class: `by-${side}` }),
  );
  const [cursor, now] = [shape("line", { class: "cursor", y2: "100%" }), el("small")];
  const picture = shape(
    "svg",
    { class: "chance", role: "img", "aria-label": "The chance to win, move by move" },
    shape("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    ...line,
    ...dots,
  );
  const section = el(
    "section",
    "card stack judgement",
    el("h2", {}, "The chance to win"),
    now,
    el(
      "div",
      {},
      el("small", "soft", `Top: ${first} wins`),
      picture,
      el("small", "soft", `Bottom: ${second} wins`),
    ),
  );
  /** @param {number} at */
  const point = (at) => {
    const { chance = 0 } = story[at];
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(at));
    refresh(now, `With best play: ${first} ${percent(chance)}, ${second} ${percent(1 - chance)}`);
  };
  return { section, point };
}
