/** A kept match, with both players' dice. */

import { el, sixSided } from "../shared/dom.js";
import { bidInWords } from "../play/model.js";
import { label } from "../shared/names.js";

/**
 * @typedef {{type: string, player: number, face: number, count: number, total: number, left: number, dice: number[], chance?: number, cost?: number, asked: {mine: number, total: number}}} Event
 * @typedef {{id: string, game: string, mode: string, unix_time: number, seal: string, seed: string, players: {name: string, kind: string}[], events: Event[], winner: number, forfeit: string | null}} Kept
 */

/** @param {Kept} match */
export function replay({ players, events, winner, forfeit }) {
  const list = el("ol", { class: "replay", "aria-label": "Replay", tabindex: "0" });
  /** @type {(player: number, style: string, ...rest: import("../shared/dom.js").Child[]) => HTMLElement} */
  const add = (player, style, ...rest) =>
    list.appendChild(el("li", style, el("b", {}, label(players[player])), ...rest));
  /** The line of the turn in play. @type {HTMLElement | undefined} */
  let turn;
  for (const event of events) {
    const { type, player, face } = event;
    if (type === "rolled") (turn ??= add(player, "")).append(sixSided(face));
    if (type === "hold") turn?.append(`holds at ${event.asked.mine + event.asked.total}`);
    if (type === "hold" || (type === "rolled" && face === 1)) turn = undefined;
    if (type === "hand")
      add(
        player,
        list.lastElementChild?.matches(".hand") ? "hand" : "hand first",
        ...event.dice.map(sixSided),
      );
    if (type === "bid") add(player, "", `bids ${bidInWords(event)}`);
    if (type === "call") add(player, "", "calls liar");
    if (type === "lost") add(player, "", `loses a die: ${event.left} left`);
  }
  if (forfeit) add(1 - winner, "", forfeit === "time" ? "runs out of time" : "leaves");
  add(winner, "first", "wins");
  return list;
}
