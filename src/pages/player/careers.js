/** A player's ranked records of this season, with their places. */

import { el, number, ordinal, percent, signed, title } from "../shared/dom.js";
import { ordersOf } from "../shared/games.js";
import { pageAfter } from "../board/board.js";

/**
 * @typedef {object} Entry
 * @property {string} kind
 * @property {string} game
 * @property {number} rounds
 * @property {number} wins
 * @property {number} chips
 * @property {number | null} skill
 * @property {number | null} expected_wins
 * @property {number | null} luck
 * @property {number | null} rating
 * @property {Record<string, {rank: number, of: number, rows_before: number}>} places
 */

const KINDS = { human: "Played by hand", bot: "Played by bot" };

/** @type {Record<string, (entry: Entry) => string | undefined>} */
const COLUMNS = {
  Rounds: ({ rounds }) => number(rounds),
  Won: ({ wins, rounds }) => percent(wins / rounds, 1),
  Skill: ({ skill }) => skill?.toFixed(2),
  Rating: ({ rating, places }) =>
    rating === null ? undefined : `${rating}${places.rating ? "" : "?"}`,
  Luck: ({ luck }) => (luck === null ? undefined : signed(Math.round(luck * 10) / 10)),
  Wins: ({ wins }) => number(wins),
  "Expected wins": ({ expected_wins }) => expected_wins?.toFixed(1),
  Chips: ({ chips }) => signed(chips),
};

/** Each column that is also a tile, with what it is called beside practice. */
const TILES = { Rounds: "Ranked rounds", Won: "Ranked rounds won", Skill: "Skill", Luck: "Luck" };

const LEGEND =
  "Skill is 100 for best play, whatever the dice do, and shows after 20 rounds of a game. " +
  "Luck is the wins beyond those that the same decisions bring on average.";

/**
 * @param {Entry[]} records
 * @param {boolean} hasDuels Then the page also counts practice, so these figures say that they are
 *   ranked. Those that a duel lacks are left out.
 */
export function careers(records, hasDuels) {
  const cards = Object.entries(KINDS).map(([kind, heading]) =>
    career(
      heading,
      records.filter((entry) => entry.kind === kind),
      hasDuels,
    ),
  );
  const needsLegend = !hasDuels || records.some(({ skill, luck }) => (skill ?? luck) !== null);
  const note = records.length === 0 ? "No ranked round yet." : needsLegend && LEGEND;
  return [...cards, note && el("p", "soft", note)];
}

/** @type {(heading: string, figure: string, note?: string) => HTMLElement} */
export const tile = (heading, figure, note) =>
  el("div", "felt", el("h3", {}, heading), el("b", {}, figure), note && el("small", {}, note));

/** @param {Entry} entry */
function places({ game, kind, places }) {
  return ordersOf(game)
    .filter((order) => places[order])
    .map((order) => {
      const { rank, of, rows_before } = places[order];
      const among = (kind === "bot" ? ["bots", "bot"] : ["people", "person"])[Number(of === 1)];
      return el(
        "a",
        { class: "tag", href: `/?game=${game}&order=${order}&page=${pageAfter(rows_before)}` },
        `${ordinal(rank)} of ${number(of)} ${among} by ${order}`,
      );
    });
}

/**
 * @param {string} heading
 * @param {Entry[]} entries
 * @param {boolean} hasDuels
 */
function career(heading, entries, hasDuels) {
  const all = entries.find(({ game }) => game === "all");
  if (!all) return null;
  const tiles = Object.entries(TILES).map(([label, ranked]) => {
    const figure = COLUMNS[label](all);
    return hasDuels ? figure && tile(ranked, figure) : tile(label, figure ?? "-");
  });
  const columns = Object.entries(COLUMNS).filter(([, cell]) => !hasDuels || entries.some(cell));
  const headings = ["Game", ...columns.map(([label]) => label), "Places"].map((label) =>
    el("th", { scope: "col" }, label),
  );
  const rows = entries.map((entry) => {
    const cells = columns.map(([label, cell]) =>
      el("td", { "data-label": label }, cell(entry) ?? "-"),
    );
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, title(entry.game)),
      ...cells,
      el("td", "places", el("div", "row", ...places(entry))),
    );
  });
  const table = el(
    "table",
    "records",
    el("thead", {}, el("tr", {}, ...headings)),
    el("tbody", {}, ...rows),
  );

  return el(
    "section",
    "card stack",
    el("h2", {}, heading),
    hasDuels &&
      el(
        "p",
        "soft",
        "Ranked play in this season. Practice is not counted here. A rating with a ? is provisional.",
      ),
    el("div", "tiles", ...tiles),
    table,
  );
}
