/** Who leads a table, and by how much. */

import { counted, el, ordinal, rankBadge } from "../shared/dom.js";
import { nameplate } from "../shared/names.js";

/** Those who tie share a step. @param {import("./table.js").Summary} table */
export function podium({ leaders, more_tied, played }) {
  const ranks = [...new Set((played > 0 ? leaders : []).map(({ rank }) => rank))];
  const steps = ranks.map((rank) => {
    const seats = leaders.filter((seat) => seat.rank === rank);
    const more = rank === ranks[ranks.length - 1] ? more_tied : 0;
    const [isTie, { wins, skill }] = [seats.length + more > 1, seats[0]];
    const words = isTie
      ? `Tied for ${ordinal(rank)}, with ${counted(wins, "win")}`
      : counted(wins, "win") + (skill === null ? "" : `, skill ${skill.toFixed(2)}`);
    return el(
      "li",
      {},
      ...seats.map(nameplate),
      more > 0 && el("span", {}, `and ${more} more`),
      el("small", {}, words),
      rankBadge(rank),
    );
  });
  return el("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
}

/** @param {import("./table.js").Head} table */
export function lead({ lead }) {
  if (!lead) return null;
  const wins = counted(lead.wins, "win");
  return el(
    "p",
    {},
    lead.too_close
      ? `Too close to call: the lead is ${wins}, and one under ${lead.needed} may be luck.`
      : `A clear lead of ${wins}`,
  );
}
