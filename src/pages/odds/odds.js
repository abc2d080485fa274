/** The best way to play each game, with every figure in view. */

import { fetchJson } from "../shared/api.js";
import { el, fill, percent, signed, title, withShare } from "../shared/dom.js";
import { DRAWINGS } from "../shared/duels.js";
import { GAMES, gameCalled } from "../shared/games.js";
import { grid, key } from "../shared/grid.js";

/**
 * @typedef {import("../shared/dom.js").Child} Child
 * @typedef {{total: number, low: number, high: number, yes: number, no: number, best: string, toss_up: boolean}} Decision
 * @typedef {{best_chance: number, decisions: Decision[]}} Strategy
 * @typedef {{plans: {plan: string, expected_chips: number, win_chance: number}[]}} Bets
 */

/** Each gives a heading, and what goes under it. @type {Record<string, (report: any) => [string, ...Child[]]>} */
const CHARTS = {
  twentyone,
  between,
  ...Object.fromEntries(
    Object.entries(DRAWINGS).flatMap(([game, { odds }]) => (odds ? [[game, odds]] : [])),
  ),
  double,
};

/** @param {Decision} decision */
const verdict = ({ best, toss_up }) => (toss_up ? "either" : best === "y" ? "yes" : "no");

/** @param {HTMLElement} main */
export async function oddsPage(main) {
  document.title = "Odds - Dicehall";
  const reports = await fetchJson(new URL("../odds.json", import.meta.url).href);
  const sections = Object.entries(CHARTS).map(([game, draw]) => {
    const [heading, ...parts] = draw(reports[game]);
    return el(
      "section",
      { class: "card stack", id: game },
      el("h2", {}, `${title(game)}: ${heading}`),
      ...parts,
    );
  });
  const others = GAMES.filter((it) => it.has_skill && !CHARTS[it.word]);
  fill(
    main,
    el("h1", "unseen", "The best way to play"),
    el("div", "odds", ...sections),
    ...others.map((it) =>
      el("p", "soft", `${it.title} has no chart. Run: dicehall odds ${it.word}`),
    ),
  );
  // The browser looked for it before it was there.
  document.getElementById(gameCalled(location.hash.slice(1))?.word ?? "")?.scrollIntoView();
}

/** @type {(report: Strategy) => [string, ...Child[]]} */
function twentyone({ best_chance, decisions }) {
  const rows = decisions.map((decision) => {
    /** @type {(tone: string, chance: number) => HTMLElement} */
    const bar = (tone, chance) =>
      withShare(
        el("td", `bar ${verdict(decision) === tone ? "best" : ""} for-${tone}`, percent(chance)),
        chance,
      );
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, decision.total),
      bar("yes", decision.yes),
      bar("no", decision.no),
    );
  });
  const head = el(
    "tr",
    {},
    ...["Score", "Roll", "Stick"].map((words) => el("th", { scope: "col" }, words)),
  );
  return [
    `stick at ${decisions.find(({ best }) => best === "n")?.total}`,
    el(
      "p",
      {},
      `The chance to win with each choice. The better one is in bold. Best play wins ${percent(best_chance, 1)}.`,
    ),
    el("table", "bars", head, ...rows),
  ];
}

/** @type {(report: Strategy) => [string, ...Child[]]} */
function between({ best_chance, decisions }) {
  const faces = [...new Set(decisions.map(({ low }) => low))];
  const least = Math.min(
    ...decisions.filter((it) => verdict(it) === "yes").map(({ low, high }) => high - low),
  );
  /** @type {(a: number, b: number) => HTMLElement} */
  const cell = (a, b) => {
    const [decision] = decisions.filter(
      ({ low, high }) => low === Math.min(a, b) && high === Math.max(a, b),
    );
    return el(
      "td",
      verdict(decision),
      Math.round(100 * decision.yes),
      el("span", "unseen", `%: ${verdict(decision)}`),
    );
  };
  return [
    "say yes to a wide gap",
    el(
      "p",
      {},
      "Say ",
      key("yes", "yes"),
      ` if the dice differ by ${least} or more. At ${least - 1}, `,
      key("either", "either"),
      ` will do. The figures are the percent chance that the third die falls between. Best play wins ${percent(best_chance, 1)}.`,
    ),
    grid(["First die", faces], ["Second die", faces], cell),
  ];
}

/** @type {(report: Bets) => [string, ...Child[]]} */
function double({ plans }) {
  const head = el(
    "tr",
    {},
    ...["Plan", "Rounds won", "Chips, for a bet of 100"].map((words) =>
      el("th", { scope: "col" }, words),
    ),
  );
  const rows = plans.map(({ plan, win_chance, expected_chips }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, title(plan)),
      el("td", {}, percent(win_chance, 1)),
      el("td", {}, signed(Math.round(100 * expected_chips))),
    ),
  );
  return [
    "a second bet wins rounds, and costs chips",
    el(
      "p",
      {},
      "No face is better than another, here or in Guess, and every bet loses half its size on average. A second bet after a loss can still save the round. After a win it can only spoil it.",
    ),
    el("table", "plans", head, ...rows),
  ];
}
