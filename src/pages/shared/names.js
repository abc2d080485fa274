/** Names, whole and in any script. */

import { el } from "./dom.js";
import { measuredBox } from "./measured.js";

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `700 100px ${getComputedStyle(document.documentElement).fontFamily}`;
/** Letters at a small size are a little wider than their share of a large one. */
const SLACK = 1.06;
const BOT_MARK_EMS = 2;
/** The room above and below the baseline, in ems. */
const [INK_ABOVE, INK_BELOW] = [1, 0.3];
const SMALLEST_SCALE = 0.7;
/** What the server has in place of a removed player's name. */
const REMOVED = "-";

/** @param {string} name */
export const playerPath = (name) => `/player/${encodeURIComponent(name)}`;

/** For a sentence. With a kind, it opens on that record. @type {(name: string, kind?: string) => HTMLElement} */
export const playerLink = (name, kind) =>
  el("a", { href: playerPath(name) + (kind ? `?kind=${kind}` : "") }, el("bdi", {}, name));

/**
 * A name on one line, which shrinks if it would not fit the box. The house and a removed player
 * have no page.
 * @param {{name: string, kind?: string, isUnmarked?: boolean}} player is unmarked among bots alone
 */
export function nameplate(player) {
  const { name, kind } = player.name === REMOVED ? { name: "(removed)", kind: "" } : player;
  const mark = kind === "bot" && !player.isUnmarked && el("sup", {}, "bot");
  const line = el(
    "span",
    {},
    /^[@(]/.test(name) ? el("bdi", {}, name) : playerLink(name, kind),
    mark,
  );
  const {
    width,
    actualBoundingBoxAscent: above,
    actualBoundingBoxDescent: below,
  } = ruler.measureText(name);
  // Some scripts stack marks far above and below the line.
  const scale = Math.min(
    1,
    INK_ABOVE / (above / 100),
    INK_BELOW / Math.max(INK_BELOW, below / 100),
  );
  line.style.setProperty("--scale", Math.max(scale, SMALLEST_SCALE).toFixed(2));
  const ems = (SLACK * width) / 100 + (mark ? BOT_MARK_EMS : 0);
  line.style.setProperty("--ems", ems.toFixed(2));
  return measuredBox("nameplate", line);
}

/** For plain text. The name is set apart, so that one from right to left moves no other word.
 * @param {{name: string, kind?: string}} player */
export const label = ({ name, kind }) =>
  name === REMOVED
    ? "a removed player"
    : (/^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`) + (kind === "bot" ? " (bot)" : "");
