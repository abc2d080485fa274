/** The share that each version has won, with a plot for each house bot, so that no colour is needed. */

import { el, percent } from "../shared/dom.js";
import { addressOf, versionName } from "./reports.js";
import { opponentsOf, scoreAgainst, scoreInWords } from "./versions.js";

/** @typedef {import("./reports.js").Report} Report */

/** More columns than this have no room for a name and a figure each. */
const NAMED_VERSIONS = 6;

/**
 * The table of versions has the same figures and links, for a keyboard and a screen reader.
 * @param {Report} report
 * @param {boolean} hasVersions
 */
export function versionChart(report, hasVersions) {
  const house = opponentsOf(report).filter((name) => name.startsWith("@"));
  const heading = el("h3", {}, "Wins against the house");
  if (house.length === 0) return [heading, el("p", "soft", "No match against a house bot yet.")];
  const names = report.versions.map(({ label }) => versionName(label)).reverse();
  const isCrowded = names.length > NAMED_VERSIONS;
  const axis = isCrowded ? [`Oldest: ${names[0]}`, `Newest: ${names[names.length - 1]}`] : names;
  const picture = el(
    "div",
    {
      class: isCrowded ? "plots packed" : "plots",
      role: "img",
      "aria-label": `The share of wins against ${house.join(", ")}. The table below has the figures.`,
    },
    ...house.map((opponent) => plot(report, opponent)),
    hasVersions && el("div", "axis", ...axis.map((name) => el("small", {}, name))),
  );
  const key = "The true share is likely within each bar (95%). The dashed line is 50%.";
  return [heading, picture, el("small", "soft", key)];
}

/**
 * @param {Report} report
 * @param {string} opponent
 */
function plot(report, opponent) {
  const versions = [...report.versions].reverse();
  const scores = versions.map((version) => scoreAgainst(version, opponent));
  const ends = scores.flatMap((score) => (score ? [score.low, score.high] : []));
  const [bottom, top] = [
    Math.floor(10 * Math.min(0.45, ...ends)) / 10,
    Math.ceil(10 * Math.max(0.55, ...ends)) / 10,
  ];
  /** @type {(element: HTMLElement, from: number, to?: number) => HTMLElement} */
  const placed = (element, from, to = from) => {
    element.style.bottom = percent((from - bottom) / (top - bottom), 1);
    element.style.height = percent((to - from) / (top - bottom), 1);
    return element;
  };
  const columns = versions.map(({ label }, at) => {
    const score = scores[at];
    const marks = score && [
      placed(el("i", "whisker"), score.low, score.high),
      placed(
        el("i", "dot", el("small", {}, percent(score.wins / score.matches))),
        score.wins / score.matches,
      ),
    ];
    const attributes = {
      href: addressOf(report, label),
      class: label === report.label ? "chosen" : "",
      title: `${versionName(label)}: ${score ? scoreInWords(score).join(", ") : "no match"}`,
      tabindex: "-1",
    };
    return el("a", attributes, ...(marks ?? []));
  });
  const ticks = [bottom, top].map((at) =>
    placed(el("i", "tick", el("small", {}, percent(at))), at),
  );
  const hasRoom = Math.min(top - 0.5, 0.5 - bottom) > (top - bottom) / 7;
  const even = placed(el("i", "tick half", hasRoom && el("small", {}, "50%")), 0.5);
  return el("div", {}, el("b", {}, opponent), el("div", "plot", ...ticks, even, ...columns));
}
