/** Draws a match of any duel, live or kept, with the duel's own drawing if it has one. */

import { el } from "./dom.js";
import { drawings } from "../server/drawings.js";

/**
 * One moment of a match. The server makes these in `protocol/page/story.rs`.
 * @typedef {object} Frame
 * @property {string} caption
 * @property {number} pause how long it stays up, where 1 is the time to see one die
 * @property {unknown} [event]
 * @property {string} [turning_point] says how the match turned from here
 * @property {boolean} [is_a_climax] a player sees it until they go on
 * @property {number} [chance] the starter's chance to win
 * @property {{side: number, cost: number}} [mistake]
 */

/**
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("../code/starters.js").Kit} Kit
 * @typedef {{mover: number, sides: Child[][], middle: Child}} Picture
 * @typedef {{prompt: string, choices: Child[]}} Controls
 * @typedef {{prompt: string, buttons: string[][], view: any}} Turn
 * @typedef {{picked: number, pick: (part: number) => void, answer: (request: string) => void}} Mover
 */

/**
 * What a duel's `drawing.js` may export.
 * @typedef {object} Drawing
 * @property {(events: any[]) => Picture} [picture] the match after these events, which may be none
 * @property {(turn: Turn, mover: Mover) => Controls} [controls] in place of a button for each move.
 *   They must be the same in number and size at every turn, and a turn with no buttons has them all off.
 * @property {Omit<Kit, "answers" | "listener"> & Partial<Kit>} [kit] for writing its bots on the page
 * @property {(report: any) => [string, ...Child[]]} [odds] a heading and a body for the odds page
 */

/** @type {Record<string, Drawing>} */
export const DRAWINGS = drawings;

/**
 * @param {string} game
 * @param {Frame[]} frames those up to the moment that is drawn
 * @param {{name: string, label: Child}[]} players by side
 * @param {number} top the side that is drawn first
 */
export function duelScene(game, frames, players, top) {
  const events = frames.flatMap(({ event }) => (event ? [event] : []));
  const picture = DRAWINGS[game]?.picture?.(events);
  /** @param {number} side */
  const box = (side) =>
    el(
      "div",
      {
        class: side === picture?.mover ? "side moving" : "side",
        role: "group",
        "aria-label": players[side].name,
      },
      players[side].label,
      ...(picture?.sides[side] ?? []),
    );
  return [box(top), picture?.middle, box(1 - top)];
}

/** The story as a list. Frames that only flash by are left out. @param {Frame[]} story */
export const transcript = (story) =>
  el(
    "ol",
    { class: "replay", "aria-label": "Replay", tabindex: "0" },
    ...story.filter(({ pause }) => pause > 1).map(({ caption }) => el("li", {}, caption)),
  );
