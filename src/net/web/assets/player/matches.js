/** A player's kept matches, newest first. */

import { refetcher } from "../shared/api.js";
import { redraw } from "../shared/controls.js";
import { el, moment, title } from "../shared/dom.js";
import { label } from "../shared/names.js";

/** @typedef {{id: string, game: string, mode: string, unix_time: number, opponent: string, kind: string, result: string}} Played */

const GAP_MS = 3_000;
/** The list also changes with no match, when an opponent is renamed or removed. */
const LIFE_MS = 30_000;
const FIRST_MATCHES = 12;

/** @param {string} word the player's name, as it stands in the path */
export function matchList(word) {
  const element = el("div", "stack");
  /** @type {Played[]} */
  let shown = [];
  let showsAll = false;
  /** @param {Played[]} matches */
  const draw = (matches) => {
    const first = showsAll ? matches : matches.slice(0, FIRST_MATCHES);
    // A fast bot would push the link that has the focus off the list, so that one stays last.
    const path = document.activeElement?.getAttribute("href");
    const focused = shown.find(({ id }) => path === `/match/${id}`);
    const isKept = !focused || first.some(({ id }) => id === focused.id);
    shown = isKept ? first : [...first.slice(0, -1), focused];
    const onclick = () => ((showsAll = true), draw(matches));
    const more = Object.assign(el("button", {}, "Show all"), { onclick });
    redraw(
      element,
      matches.length > 0 &&
        el(
          "section",
          { class: "card stack", "aria-label": "Matches" },
          el("h2", {}, "Matches"),
          el("ol", "played", ...shown.map(item)),
          first.length < matches.length &&
            el("div", "row", more, el("span", "soft", `${matches.length} are kept`)),
        ),
    );
  };
  const fetchList = refetcher(`/api/players/${word}/matches`, GAP_MS, (list) => draw(list.matches));
  let listed = { mark: -1, at: 0 };
  /** @param {number} mark changes whenever the player has played */
  const notice = (mark) => {
    if (mark === listed.mark && performance.now() - listed.at < LIFE_MS) return;
    listed = { mark, at: performance.now() };
    fetchList();
  };
  return { element, notice };
}

/** @param {Played} match */
const item = ({ id, game, mode, unix_time, opponent, kind, result }) =>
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
  );
