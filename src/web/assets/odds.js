/** The solver's strategy: a chart for twentyone, and a grid for between. */

import { fetchJson } from "./api.js";
import { el, fill, percent, withShare } from "./dom.js";
import { GAMES } from "./games.js";

/**
 * @typedef {{total: number, low: number, high: number, yes: number, no: number, best: string, toss_up: boolean}} Decision
 * @typedef {{best_chance: number, decisions: Decision[]}} Strategy
 */

/** @param {Decision} decision */
const verdict = ({ best, toss_up }) => (toss_up ? "either" : best === "y" ? "yes" : "no");

/** @type {(tone: string, words: string) => HTMLElement} */
const key = (tone, words) => el("span", `key ${tone}`, words);

/** @param {HTMLElement} main */
export async function oddsPage(main) {
  document.title = "Odds - Dicehall";
  const [twentyone, between] = await Promise.all(
    ["twentyone", "between"].map((game) => fetchJson(`/api/odds/${game}`)),
  );
  const bets =
    "In Guess and Double no face is better than another, and a bet loses half its size on average. In Double, a second bet only after a loss wins 11 rounds in 36.";
  const others = GAMES.filter((it) => it.has_skill && !["twentyone", "between"].includes(it.word));
  fill(
    main,
    el("h1", {}, "The best way to play"),
    el("div", "odds", chart(twentyone), grid(between)),
    el("p", "soft", bets),
    ...others.map((it) =>
      el("p", "soft", `${it.title} has no chart. Run: dicehall odds ${it.word}`),
    ),
  );
}

/** @param {Strategy} strategy */
function chart({ best_chance, decisions }) {
  const columns = decisions.map((decision) => {
    const { total, yes, no } = decision;
    const label = `On ${total}, rolling wins ${percent(yes)} and sticking wins ${percent(no)}`;
    const bars = [withShare(el("i", "yes"), yes), withShare(el("i", "no"), no)];
    return el(
      "li",
      { title: label },
      el("span", "unseen", label),
      ...bars,
      el("b", verdict(decision), total),
    );
  });
  const stick = decisions.find(({ best }) => best === "n")?.total;
  const words = el(
    "p",
    {},
    "The chance to win if you ",
    key("yes", "roll"),
    " or ",
    key("no", "stick"),
    `, by your score. Best play wins ${percent(best_chance, 1)}.`,
  );
  const marks = [0.25, 0.5, 0.75].map((share) =>
    withShare(el("li", { class: "mark", "aria-hidden": "true" }, percent(share)), share),
  );
  return el(
    "section",
    "card stack",
    el("h2", {}, `Twenty-one: stick at ${stick}`),
    words,
    el("ol", "chart", ...marks, ...columns),
  );
}

/** @param {Strategy} strategy */
function grid({ best_chance, decisions }) {
  const faces = [...new Set(decisions.map(({ low }) => low))];
  const rows = faces.map((a) => {
    const cells = faces.map((b) => {
      const decision = decisions.find(
        ({ low, high }) => low === Math.min(a, b) && high === Math.max(a, b),
      );
      return (
        decision &&
        el(
          "td",
          verdict(decision),
          Math.round(100 * decision.yes),
          el("span", "unseen", `%: ${verdict(decision)}`),
        )
      );
    });
    return el("tr", {}, el("th", { scope: "row" }, a), ...cells);
  });
  const head = el("tr", {}, el("td"), ...faces.map((face) => el("th", { scope: "col" }, face)));
  const words = el(
    "p",
    {},
    "The percent chance that the third die falls between. Say ",
    key("yes", "yes"),
    " or ",
    key("either", "either"),
    `, and otherwise no. Best play wins ${percent(best_chance, 1)}.`,
  );
  return el(
    "section",
    "card stack",
    el("h2", {}, "Between: say yes to a wide gap"),
    words,
    el("table", "grid", head, ...rows),
  );
}
