/** A player's kept matches, newest first. */

import { refetcher } from "../shared/api.js";
import { labelled, redraw } from "../shared/controls.js";
import { el, moment, refresh, title } from "../shared/dom.js";
import { GAMES } from "../shared/games.js";
import { label } from "../shared/names.js";
import { howPlayed, opponentList, ratingCharts } from "./history.js";

/**
 * @typedef {{kind: string, rating: number | null}} Own
 * @typedef {{id: string, game: string, mode: string, unix_time: number, opponent: string, kind: string, result: string, own: Own}} Played
 * @typedef {{wanted: string[], showsAll: boolean, top: number}} Left
 */

const GAP_MS = 3_000;
/** The list also changes with no match, when an opponent is renamed or removed. */
const LIFE_MS = 30_000;
const FIRST_MATCHES = 12;

/** @param {string} word the player's name, as it stands in the path */
export function matchList(word) {
  /** @type {Played[]} */
  let kept = [];
  let shown = kept;
  /** @type {import("./careers.js").Entry[]} */
  let records = [];
  /** This is how the list stood when a match was opened from it. @type {Left | undefined} */
  let left = window.history.state?.matches;
  let showsAll = left?.showsAll ?? false;
  /** @type {(name: string, options: string[][]) => HTMLSelectElement} */
  const filter = (name, options) => {
    const all = [["", "Any"], ...options].map(([value, words]) => el("option", { value }, words));
    return Object.assign(el("select", { "aria-label": name }, ...all), { onchange: () => draw() });
  };
  const filters = {
    Game: filter(
      "Game",
      GAMES.filter((it) => it.is_duel).map((it) => [it.word, it.title]),
    ),
    Result: filter("Result", [
      ["win", "Won"],
      ["lose", "Lost"],
    ]),
    Played: filter("Played", [
      ["human", "By hand"],
      ["bot", "By bot"],
    ]),
  };
  const [history, list] = [el("div", "stack"), el("div", "stack")];
  const fields = el("div", "row", ...Object.entries(filters).map((it) => labelled(...it)));
  const card = el(
    "section",
    { class: "card stack", "aria-label": "Matches" },
    el("h2", {}, "Matches"),
    fields,
    list,
  );
  const element = el("div", { class: "stack", hidden: "" }, history, card);
  Object.values(filters).forEach((select, at) => (select.value = left?.wanted[at] ?? ""));
  list.addEventListener("click", () => {
    const wanted = Object.values(filters).map((it) => it.value);
    const matches = { wanted, showsAll, top: card.getBoundingClientRect().top };
    window.history.replaceState({ matches }, "");
  });
  const draw = () => {
    const wanted = Object.values(filters).map((it) => it.value);
    const matches = kept.filter((it) =>
      [it.game, it.result, it.own.kind].every((value, at) => !wanted[at] || wanted[at] === value),
    );
    const first = showsAll ? matches : matches.slice(0, FIRST_MATCHES);
    // A fast bot would push the link that has the focus off the list, so that one stays last.
    const path = document.activeElement?.getAttribute("href");
    const focused = shown.find(({ id }) => path === `/match/${id}`);
    const isKept = !focused || first.some(({ id }) => id === focused.id);
    shown = isKept ? first : [...first.slice(0, -1), focused];
    const more = Object.assign(el("button", {}, "Show all"), {
      onclick: () => ((showsAll = true), draw()),
    });
    element.hidden = kept.length === 0;
    refresh(history, ...ratingCharts(kept, records), opponentList(kept));
    redraw(
      list,
      matches.length > 0
        ? el("ol", "played", ...shown.map(item))
        : el("p", "soft", "No kept match fits."),
      first.length < matches.length &&
        el("div", "row", more, el("span", "soft", `${matches.length} are kept`)),
    );
  };
  const fetchList = refetcher(`/api/players/${word}/matches`, GAP_MS, ({ matches }) => {
    kept = matches.map((/** @type {any} */ it) => ({
      ...it,
      own: it.players[it.result === "win" ? it.winner : 1 - it.winner],
    }));
    draw();
    if (left) scrollBy(0, card.getBoundingClientRect().top - left.top);
    left = undefined;
  });
  let listed = { mark: -1, at: 0 };
  /**
   * @param {number} mark changes whenever the player has played
   * @param {typeof records} now
   */
  const notice = (mark, now) => {
    records = now;
    if (mark === listed.mark && performance.now() - listed.at < LIFE_MS) return;
    listed = { mark, at: performance.now() };
    fetchList();
  };
  return { element, notice };
}

/** @param {Played} match */
function item(match) {
  const { id, game, mode, unix_time, opponent, kind, result } = match;
  return el(
    "li",
    {},
    el(
      "a",
      { href: `/match/${id}` },
      el("b", result === "win" ? "good" : "bad", result === "win" ? "Beat " : "Lost to "),
      label({ name: opponent, kind }),
      el("small", "soft", `${title(game)}, ${howPlayed(match)}, ${mode}, ${moment(unix_time)}`),
    ),
  );
}
