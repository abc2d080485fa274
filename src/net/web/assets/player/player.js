/** One player's records, places and matches, live. */

import { fetchJson, followUntilGone, pause, refetcher, showSeason } from "../shared/api.js";
import {
  el,
  fill,
  moment,
  number,
  ordinal,
  percent,
  refresh,
  signed,
  title,
} from "../shared/dom.js";
import { ordersOf } from "../shared/games.js";
import { pageAfter } from "../board/board.js";
import { label, nameplate } from "../shared/names.js";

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
 * @typedef {{name: string, season: string, records: Entry[]}} Player
 * @typedef {{id: string, game: string, mode: string, unix_time: number, opponent: string, kind: string, result: string}} Played
 */

const MATCHES_GAP_MS = 5_000;
/** The list also changes with no round: by practice, or when an opponent is renamed or removed. */
const MATCHES_LIFE_MS = 30_000;
const ERROR_GAP_MS = 3_000;
const FIRST_MATCHES = 12;

const KINDS = { human: "Played by hand", bot: "Played by bot" };

/** @type {Record<string, (entry: Entry) => string | undefined>} */
const COLUMNS = {
  Rounds: ({ rounds }) => number(rounds),
  Won: ({ wins, rounds }) => percent(wins / rounds, 1),
  Skill: ({ skill }) => skill?.toFixed(2),
  Rating: ({ rating }) => rating?.toString(),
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
  const [heading, careers, matches] = [el("h1"), el("div", "stack"), el("div", "stack")];
  const legend =
    "Skill is 100 for best play, whatever the dice do, and shows after 20 rounds of a game. " +
    "Luck is the wins beyond those that the same decisions bring on average.";
  const fetchMatches = refetcher(`/api/players/${word}/matches`, MATCHES_GAP_MS, (list) =>
    listMatches(matches, list.matches),
  );
  let listed = { rounds: -1, at: 0 };
  /** @param {Player} player */
  const show = ({ name, season, records }) => {
    document.title = `${name} - Dicehall`;
    showSeason(season);
    refresh(heading, nameplate({ name }));
    const cards = Object.entries(KINDS).map(([kind, heading]) =>
      career(
        heading,
        records.filter((entry) => entry.kind === kind),
      ),
    );
    refresh(
      careers,
      ...cards,
      el("p", "soft", records.length > 0 ? legend : "No ranked round yet."),
    );
    const now = { rounds: records.reduce((sum, it) => sum + it.rounds, 0), at: performance.now() };
    if (now.rounds === listed.rounds && now.at - listed.at < MATCHES_LIFE_MS) return;
    listed = now;
    fetchMatches();
  };
  show(await fetchJson(`/api/players/${word}`));
  fill(main, heading, botsError(word), careers, matches);
  await followUntilGone(`/api/players/${word}/events`, show);
}

/** @param {string} word */
function botsError(word) {
  const line = el("p", { role: "status", hidden: "" });
  const look = async () => {
    const { last_error } = await fetchJson(`/api/players/${word}/error`);
    line.hidden = !last_error;
    if (!last_error) return;
    const { code, words, unix_time, is_mended } = last_error;
    line.className = is_mended ? "soft" : "card bad";
    refresh(
      line,
      `The bot's last error, ${moment(unix_time)}: `,
      el("code", {}, code),
      ` (${words}).`,
      is_mended && " It has finished a round since.",
    );
  };
  (async () => {
    do await look().catch(() => {});
    while (await pause(ERROR_GAP_MS).then(() => line.isConnected));
  })();
  return line;
}

/**
 * @param {HTMLElement} parent
 * @param {Played[]} matches
 */
function listMatches(parent, matches) {
  const shown = parent.dataset.all ? matches : matches.slice(0, FIRST_MATCHES);
  const links = shown.map(({ id, game, mode, unix_time, opponent, kind, result }) =>
    el(
      "li",
      {},
      el(
        "a",
        { href: `/match/${id}` },
        el("b", result === "win" ? "good" : "bad", result === "win" ? "Beat " : "Lost to "),
        label({ name: opponent, kind }),
        el("small", "soft", `${title(game)}, ${mode}, ${moment(unix_time)}`),
      ),
    ),
  );
  const onclick = () => ((parent.dataset.all = "yes"), listMatches(parent, matches));
  const more =
    shown.length < matches.length &&
    el("div", {}, Object.assign(el("button", {}, `Show all ${matches.length}`), { onclick }));
  refresh(
    parent,
    matches.length > 0 &&
      el(
        "section",
        { class: "card stack", "aria-label": "Matches" },
        el("h2", {}, "Matches"),
        el("ol", "played", ...links),
        more,
      ),
  );
}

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
 */
function career(heading, entries) {
  const all = entries.find(({ game }) => game === "all");
  if (!all) return null;
  const tiles = ["Rounds", "Won", "Skill", "Luck"].map((label) => {
    return el("div", "felt", el("h3", {}, label), el("b", {}, COLUMNS[label](all) ?? "-"));
  });
  const headings = ["Game", ...Object.keys(COLUMNS), "Places"].map((label) =>
    el("th", { scope: "col" }, label),
  );
  const rows = entries.map((entry) => {
    const cells = Object.entries(COLUMNS).map(([label, cell]) =>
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

  return el("section", "card stack", el("h2", {}, heading), el("div", "tiles", ...tiles), table);
}
