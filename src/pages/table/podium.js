/** Who leads a table, and by how much. */

import { counted, el, ordinal, rankBadge } from "../shared/dom.js";
import { nameplate } from "../shared/names.js";

/** A step has no room for more names. */
const NAMES_ON_A_STEP = 4;

/**
 * Those who tie share a step, which names all of them or none, since the alphabet must not choose.
 * @param {import("./table.js").Summary} table
 * @param {import("./table.js").Seat[]} [known] has more seats than the summary does
 */
export function podium({ leaders, more_tied, played }, known = leaders) {
  const ranks = [...new Set((played > 0 ? leaders : []).map(({ rank }) => rank))];
  const steps = ranks.map((rank) => {
    const seats = known.filter((seat) => seat.rank === rank);
    const unlisted = rank === ranks[ranks.length - 1] ? more_tied : 0;
    const count = leaders.filter((seat) => seat.rank === rank).length + unlisted;
    const [isTie, { wins, skill }] = [count > 1, seats[0]];
    const isNamed = count <= Math.min(seats.length, NAMES_ON_A_STEP);
    const words = isTie
      ? `Tied for ${ordinal(rank)}, with ${counted(wins, "win")}`
      : counted(wins, "win") + (skill === null ? "" : `, skill ${skill.toFixed(2)}`);
    return el(
      "li",
      {},
      ...(isNamed ? seats.map(nameplate) : [el("b", "crowd", counted(count, "player"))]),
      el("small", {}, words),
      rankBadge(rank),
    );
  });
  return el("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
}

/** @param {import("./table.js").Head} table */
export function lead({ lead, played }) {
  if (!lead || played === 0) return null;
  if (lead.wins === 0) return el("p", {}, "The leaders are level.");
  const wins = counted(lead.wins, "win");
  return el(
    "p",
    {},
    lead.too_close
      ? `Too close to call: the lead is ${wins}, and one under ${lead.needed} may be luck.`
      : `A clear lead of ${wins}`,
  );
}
