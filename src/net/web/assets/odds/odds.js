/** The best way to play each game, with every figure in view. */

import { fetchJson } from "../shared/api.js";
import { el, fill, percent, signed, title, withShare } from "../shared/dom.js";
import { GAMES } from "../shared/games.js";

/**
 * @typedef {import("../shared/dom.js").Child} Child
 * @typedef {{total: number, low: number, high: number, yes: number, no: number, best: string, toss_up: boolean}} Decision
 * @typedef {{best_chance: number, decisions: Decision[]}} Strategy
 * @typedef {{plans: {plan: string, expected_chips: number, win_chance: number}[]}} Bets
 * @typedef {{chances: number[][], hold_at: (number | null)[][]}} Holds
 * @typedef {{bids: {unseen: number, needed: number, chance: number, chance_for_sixes: number}[]}} Bids
 */

/** Each gives a heading, and what goes under it. @type {Record<string, (report: any) => [string, ...Child[]]>} */
const DRAWINGS = { twentyone, between, pig, liar, double };

/** @param {Decision} decision */
const verdict = ({ best, toss_up }) => (toss_up ? "either" : best === "y" ? "yes" : "no");

/** @type {(tone: string, words: string) => HTMLElement} */
const key = (tone, words) => el("span", `key ${tone}`, words);

/** @param {HTMLElement} main */
export async function oddsPage(main) {
  document.title = "Odds - Dicehall";
  const sections = Object.entries(DRAWINGS).map(async ([game, draw]) => {
    const [heading, ...parts] = draw(await fetchJson(`/api/odds/${game}`));
    return el(
      "section",
      { class: "card stack", id: game },
      el("h2", {}, `${title(game)}: ${heading}`),
      ...parts,
    );
  });
  const others = GAMES.filter((it) => it.has_skill && !DRAWINGS[it.word]);
  fill(
    main,
    el("h1", "unseen", "The best way to play"),
    el("div", "odds", ...(await Promise.all(sections))),
    ...others.map((it) =>
      el("p", "soft", `${it.title} has no chart. Run: dicehall odds ${it.word}`),
    ),
  );
}

/**
 * @param {[string, number[]]} down the label and the values of the rows
 * @param {[string, number[]]} across and of the columns
 * @param {(row: number, column: number) => HTMLElement} cell
 */
function grid([rowLabel, rows], [columnLabel, columns], cell) {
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

/** @type {(words: Child, share: number) => HTMLElement} */
const shaded = (words, share) => withShare(el("td", "shaded", words), share);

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

/** @type {(report: Holds) => [string, ...Child[]]} */
function pig({ chances, hold_at }) {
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

/** @type {(report: Bids) => [string, ...Child[]]} */
function liar({ bids }) {
  const counts = [...new Set(bids.map(({ unseen }) => unseen))];
  /** @param {"chance" | "chance_for_sixes"} which */
  const table = (which) =>
    grid(["Their dice", counts], ["Still needed", counts], (unseen, needed) => {
      const chance = bids.find((it) => it.unseen === unseen && it.needed === needed)?.[which];
      return chance === undefined
        ? el("td")
        : shaded(chance < 0.005 ? "<1" : Math.round(100 * chance), chance);
    });
  const example = bids.find(({ unseen, needed }) => unseen === 5 && needed === 2)?.chance ?? 0;
  return [
    "count what is missing",
    el(
      "p",
      {},
      "Take your own dice that fit off the bid: the rest must be among theirs. Sixes are wild, so each die fits one time in three, and a bid on sixes one in six.",
    ),
    el(
      "p",
      {},
      `Say the bid is four threes, and you hold a three and a six. Two more among five dice has a chance of ${percent(example)}.`,
    ),
    el(
      "div",
      "pair",
      el("div", {}, el("b", {}, "Ones to fives, in %"), table("chance")),
      el("div", {}, el("b", {}, "Sixes, in %"), table("chance_for_sixes")),
    ),
    el("p", {}, "No rule is best here: a bid tells of the bidder's dice, and a bluff uses that."),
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
