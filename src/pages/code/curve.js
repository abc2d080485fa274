/** The share of wins as a run goes on, in which a bot's learning can be seen. */

import { el, number, percent, shape } from "../shared/dom.js";

const MOST_POINTS = 40;
/** With fewer matches for each point, the line would show little but luck. */
const MATCHES_PER_POINT = 250;

/**
 * @param {boolean[]} results is whether each match was won, with a gap for each open one
 * @param {number} planned
 */
export function curveOf(results, planned) {
  const size = Math.max(MATCHES_PER_POINT, Math.ceil(planned / MOST_POINTS));
  const gap = results.findIndex((it) => it === undefined);
  const shares = Array.from(
    { length: Math.floor((gap < 0 ? results.length : gap) / size) },
    (_, at) => results.slice(at * size, (at + 1) * size).filter(Boolean).length / size,
  );
  if (shares.length < 2) return [];
  const bottom = Math.floor(10 * Math.min(0.4, ...shares)) / 10;
  const top = Math.ceil(10 * Math.max(0.6, ...shares)) / 10;
  const y = (/** @type {number} */ share) => (100 * (top - share)) / (top - bottom);
  const points = shares.map(
    (share, at) => `${(100 * at) / (Math.floor(planned / size) - 1)},${y(share)}`,
  );
  const [first, last] = [shares[0], shares[shares.length - 1]].map((it) => percent(it));
  return [
    el("div", "scale soft", el("small", {}, percent(top)), el("small", {}, percent(bottom))),
    shape(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      shape("path", { d: `M0,${y(0.5)}H100`, class: "half" }),
      shape("polyline", { points: points.join(" ") }),
    ),
    el(
      "figcaption",
      "soft small",
      `Wins in each ${number(size)} matches: ${first} at first, and ${last} lately. The dashed line is 50%.`,
    ),
  ];
}
