/** Recent matches, in the room that an empty league leaves. */

import { fetchJson } from "../shared/api.js";
import { title } from "../shared/dom.js";
import { Screen } from "../match/screen.js";

/** The server lists each recent player's newest match first, so this many are a round of them. */
const ROUND = 12;

export function recentMatches() {
  let shown = 0;
  const next = async () => {
    const { match } = await fetchJson(`/api/tv?skip=${shown % ROUND}`);
    if (match) shown += 1;
    return match;
  };
  const attributes = { class: "felt stack screen", "aria-label": "A recent match" };
  return new Screen(attributes, next, ({ game }) => `A recent match of ${title(game)}`);
}
