/** Pig on the pages: two tracks to the goal, and the dice of the turn in play. */

// The server puts this folder beside those of `src/pages`, which is where these paths lead.
import { button } from "../shared/controls.js";
import { el, percent, sixSided, withShare } from "../shared/dom.js";
import { grid, key, shaded } from "../shared/grid.js";

/**
 * @typedef {import("../shared/dom.js").Child} Child
 * @typedef {{side: number, face: number | null, total: number, scores: number[]}} Event
 * @typedef {{chances: number[][], hold_at: (number | null)[][]}} Holds
 */

const GOAL = 100;
/** As many as one line holds on a phone. A second line would move the buttons. */
const SHOWN_ROLLS = 6;
/** @type {Event} */
const START = { side: 0, face: null, total: 0, scores: [0, 0] };

/** @type {(events: Event[]) => import("../shared/duels.js").Picture} */
export function picture(events) {
  const { side: mover, total, scores } = events[events.length - 1] ?? START;
  const turn = events.slice(events.map(({ side }) => side).lastIndexOf(1 - mover) + 1);
  const rolls = turn.flatMap(({ face }) => (face ? [face] : [])).slice(-SHOWN_ROLLS);
  const dice = rolls.map((face, at) =>
    el(
      "span",
      `${at === rolls.length - 1 ? "fresh" : ""} ${face === 1 ? "bust" : ""}`,
      sixSided(face),
    ),
  );
  const sides = scores.map((score, side) => track(score, side === mover ? total : 0));
  return { mover, sides, middle: el("div", "dice turn", ...dice) };
}

/** @type {(score: number, atRisk: number) => HTMLElement[]} */
function track(score, atRisk) {
  const banked = score + atRisk >= GOAL ? score + atRisk : score;
  /** @type {(style: string, points: number) => HTMLElement} */
  const bar = (style, points) => withShare(el("i", style), Math.min(1, points / GOAL));
  return [
    el("b", "points", banked),
    el("div", "track", bar("risked", score + atRisk), bar("banked", banked)),
  ];
}

/** @type {NonNullable<import("../shared/duels.js").Drawing["controls"]>} */
export function controls({ prompt, buttons }, { answer }) {
  const choices = Object.entries({ y: "Roll", n: "Hold" }).map(([key, label]) =>
    button(label, () => answer(key), { key, style: "primary", isOff: buttons.length === 0 }),
  );
  return { prompt, choices };
}

/** @type {(report: Holds) => [string, ...Child[]]} */
export function odds({ chances, hold_at }) {
  const scores = Array.from({ length: hold_at.length / 10 }, (_, at) => 10 * at);
  const most = Math.max(
    ...scores.flatMap((mine) => scores.map((theirs) => hold_at[mine][theirs] ?? 0)),
  );
  /** @type {(mine: number, theirs: number) => HTMLElement} */
  const cell = (mine, theirs) => {
    const total = hold_at[mine][theirs];
    return total === null ? el("td", "either", "go") : shaded(total, total / most);
  };
  return [
    `hold at ${hold_at[0][0]}, at first`,
    el(
      "p",
      {},
      "The turn's total at which to hold: sooner when ahead, and later when behind. At ",
      key("either", "go"),
      `, roll until you win. With best play the starter wins ${percent(chances[0][0], 1)}.`,
    ),
    grid(["Your score", scores], ["Their score", scores], cell),
  ];
}

/** @type {import("../shared/duels.js").Drawing["kit"]} */
export const kit = {
  given: [
    ["mine", "your score, without this turn"],
    ["theirs", "their score"],
    ["total", "this turn's points, which a 1 would take"],
  ],
  wanted: '"y" rolls again, and "n" holds.',
  idea: "Is 15 the best place to hold? Try 23.",
  position: ({ mine, theirs, total }) => ({ ...START, total, scores: [mine, theirs] }),
};
