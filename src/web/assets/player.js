/** One player's records. */

import { fetchJson } from "./api.js";
import { el, fill, number, percent, signed, title } from "./dom.js";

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
 */

const KINDS = { human: "Played by hand", bot: "Played by bot" };

/** @type {Record<string, (entry: Entry) => string | undefined>} */
const COLUMNS = {
  Rounds: ({ rounds }) => number(rounds),
  Won: ({ wins, rounds }) => percent(wins / rounds, 1),
  Skill: ({ skill }) => skill?.toFixed(2),
  Luck: ({ luck }) => (luck === null ? undefined : signed(Math.round(luck * 10) / 10)),
  Wins: ({ wins }) => number(wins),
  "Expected wins": ({ expected_wins }) => expected_wins?.toFixed(1),
  Chips: ({ chips }) => signed(chips),
};

/**
 * @param {HTMLElement} main
 * @param {string} word the name, as it stands in the path
 */
export async function playerPage(main, word) {
  /** @type {{name: string, records: Entry[]}} */
  const { name, records } = await fetchJson(`/api/players/${word}`);
  document.title = `${name} - Dicehall`;
  const careers = Object.entries(KINDS).map(([kind, heading]) => {
    return career(
      heading,
      records.filter((entry) => entry.kind === kind),
    );
  });
  const legend =
    "Skill is 100 for best play, whatever the dice do, and shows after 20 rounds of a game. " +
    "Luck is the wins beyond those that the same decisions bring on average.";
  fill(
    main,
    el("h1", {}, name),
    ...careers,
    el("p", "soft", records.length > 0 ? legend : "No ranked round yet."),
  );
}

/**
 * @param {string} heading
 * @param {Entry[]} entries
 */
function career(heading, entries) {
  const all = entries.find(({ game }) => game === "all");
  if (!all) return null;
  const tiles = ["Rounds", "Won", "Skill", "Luck"].map((label) => {
    return el("div", "felt", el("h3", {}, label), el("b", {}, COLUMNS[label](all) ?? "-"));
  });
  const headings = ["Game", ...Object.keys(COLUMNS)].map((label) =>
    el("th", { scope: "col" }, label),
  );
  const rows = entries.map((entry) => {
    const cells = Object.values(COLUMNS).map((cell) => el("td", {}, cell(entry) ?? "-"));
    return el("tr", {}, el("th", { scope: "row" }, title(entry.game)), ...cells);
  });
  const table = el(
    "table",
    "records",
    el("thead", {}, el("tr", {}, ...headings)),
    el("tbody", {}, ...rows),
  );
  const scroller = el(
    "div",
    { class: "scroll", tabindex: "0", role: "group", "aria-label": heading },
    table,
  );
  return el("section", "card stack", el("h2", {}, heading), el("div", "tiles", ...tiles), scroller);
}
