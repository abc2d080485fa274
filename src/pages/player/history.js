/** What a player's kept matches add up to: a person's rating over time, and a record against each opponent. */

import { el, percent, shape, title } from "../shared/dom.js";
import { GAMES } from "../shared/games.js";
import { label } from "../shared/names.js";

/** @typedef {import("./matches.js").Played} Played */

const LISTED_OPPONENTS = 12;

/**
 * @param {Played[]} matches newest first
 * @param {import("./careers.js").Entry[]} records
 */
export const ratingCharts = (matches, records) =>
  GAMES.map(({ word, house }) => {
    const ranked = matches.filter(
      (it) => it.game === word && it.mode === "ranked" && it.own.kind === "human",
    );
    const now = records.find((it) => it.game === word && it.kind === "human")?.rating;
    // A match has the rating that its player had before it.
    const ratings = [...ranked.map((it) => it.own.rating).reverse(), now].flatMap((it) => it ?? []);
    const marks = house.flatMap(({ name, rating }) => (rating === null ? [] : [{ name, rating }]));
    return ratings.length > 1 && ratingChart(word, ratings, marks);
  });

/** @type {(game: string, ratings: number[], marks: {name: string, rating: number}[]) => HTMLElement} */
function ratingChart(game, ratings, marks) {
  const all = [...ratings, ...marks.map((it) => it.rating)];
  const [low, high] = [Math.min(...all) - 20, Math.max(...all) + 50];
  const y = (/** @type {number} */ rating) => percent((high - rating) / (high - low), 2);
  const x = (/** @type {number} */ at) => percent(0.2 + (0.78 * at) / (ratings.length - 1), 2);
  const words = `From ${ratings[0]} to ${ratings[ratings.length - 1]}, over ${ratings.length} ranked matches.`;
  const picture = shape(
    "svg",
    { class: "chance", role: "img", "aria-label": words },
    ...marks.flatMap(({ name, rating }) => [
      shape("line", { class: "even", x2: "100%", y1: y(rating), y2: y(rating) }),
      shape("text", { x: 4, y: y(rating), dy: -3 }, document.createTextNode(`${name} ${rating}`)),
    ]),
    ...ratings
      .slice(1)
      .map((it, at) => shape("line", { x1: x(at), y1: y(ratings[at]), x2: x(at + 1), y2: y(it) })),
  );
  return el(
    "section",
    "card stack ratings",
    el("h2", {}, `Rating in ${title(game)}`),
    picture,
    el("small", "soft", words),
  );
}

/** The most recent first. @param {Played[]} matches */
export function opponentList(matches) {
  /** @type {Map<string, {first: Played, wins: number, losses: number}>} */
  const records = new Map();
  for (const first of matches) {
    const key = [first.opponent, first.kind, first.game, first.own.kind].join(" ");
    const record = records.get(key) ?? { first, wins: 0, losses: 0 };
    record[first.result === "win" ? "wins" : "losses"] += 1;
    records.set(key, record);
  }
  const items = [...records.values()]
    .slice(0, LISTED_OPPONENTS)
    .map(({ first, wins, losses }) =>
      el(
        "li",
        {},
        el("b", {}, `${wins} to ${losses}`),
        ` against ${label({ name: first.opponent, kind: first.kind })}`,
        el("small", "soft", `${title(first.game)}, ${howPlayed(first)}`),
      ),
    );
  return el(
    "section",
    { class: "card stack", "aria-label": "Opponents" },
    el("h2", {}, "Recent opponents"),
    el("ul", "played", ...items),
  );
}

/** @param {Played} match */
export const howPlayed = ({ own }) => (own.kind === "bot" ? "by bot" : "by hand");
