/** The table of a record's versions, newest first, with each one's results. */

import { el, moment, number, percent, refresh } from "../shared/dom.js";
import { addressOf, versionName } from "./reports.js";

/**
 * @typedef {import("./reports.js").Against} Against
 * @typedef {import("./reports.js").Report} Report
 * @typedef {import("./reports.js").Version} Version
 */

const FIRST_VERSIONS = 6;
const PLAYERS = "players";
const OWN_VERSION = "version:";

/** Those that any version has met, the house first. Its own versions are left out.
 * @param {Report} report */
export function opponentsOf({ steps, versions }) {
  const met = versions.flatMap(({ against }) => against.map(({ opponent }) => opponent));
  const house = [...steps.map(({ opponent }) => opponent), ...met.filter((it) => it[0] === "@")];
  return [...new Set(house), PLAYERS].filter((name) => met.includes(name));
}

/** @type {(version: Version, opponent: string) => Against | undefined} */
export const scoreAgainst = ({ against }, opponent) =>
  against.find((it) => it.opponent === opponent);

/** @param {Against} score */
export const scoreInWords = ({ wins, matches, low, high }) => [
  `${percent(wins / matches, 1)} of ${number(matches)}`,
  `${percent(low)} to ${percent(high)}`,
];

export function versionTable() {
  const [heading, table, twins] = [el("h3"), el("table", "records versions"), el("p", "soft")];
  const more = el("button", { "aria-expanded": "false" });
  let showsAll = false;
  /** @type {(report: Report, hasVersions: boolean) => void} */
  const draw = (report, hasVersions) => {
    const { versions, label } = report;
    const opponents = opponentsOf(report);
    const hasLadder = versions.some(({ ladder }) => ladder);
    const columns = [
      ...(hasLadder ? ["On the ladder"] : []),
      ...opponents.map((name) => (name === PLAYERS ? "Other players" : name)),
    ];
    /** @param {Version} version */
    const row = (version) => {
      const { ladder } = version;
      const rating = ladder && [
        `${ladder.rating} from ${number(ladder.matches)}`,
        `${ladder.low} to ${ladder.high}`,
      ];
      const scores = opponents.map((name) => scoreAgainst(version, name));
      const cells = [...(hasLadder ? [rating] : []), ...scores.map((it) => it && scoreInWords(it))];
      const link = { href: addressOf(report, version.label), class: "link" };
      const name = hasVersions ? el("a", link, versionName(version.label)) : "All matches";
      return el(
        "tr",
        hasVersions && version.label === label ? { "aria-current": "true" } : {},
        el("th", { scope: "row" }, name, el("small", "soft", moment(version.unix_time))),
        ...cells.map((cell, at) =>
          cell
            ? el("td", { "data-label": columns[at] }, cell[0], el("small", "soft", cell[1]))
            : el("td", "unmet", "-"),
        ),
      );
    };
    // The row that has the focus stays, however many newer ones push it down.
    const focused = table.contains(document.activeElement) && document.activeElement?.textContent;
    const shown = versions.filter(
      (it, at) =>
        showsAll || at < FIRST_VERSIONS || it.label === label || versionName(it.label) === focused,
    );
    const headings = [hasVersions ? "Version" : "Played", ...columns].map((words) =>
      el("th", { scope: "col" }, words),
    );
    refresh(heading, `${hasVersions ? "Each version's results" : "Results"}, with likely ranges`);
    refresh(table, el("thead", {}, el("tr", {}, ...headings)), el("tbody", {}, ...shown.map(row)));
    refresh(twins, againstOwnVersions(report));
    more.hidden = versions.length <= FIRST_VERSIONS;
    more.setAttribute("aria-expanded", String(showsAll));
    refresh(more, showsAll ? "Fewer versions" : `All ${versions.length} versions`);
    more.onclick = () => ((showsAll = !showsAll), draw(report, hasVersions));
  };
  return { element: el("section", "stack", heading, table, twins, el("div", {}, more)), draw };
}

/** @param {Report} report */
function againstOwnVersions({ versions, label }) {
  const sentences = (versions.find((it) => it.label === label)?.against ?? [])
    .filter(({ opponent }) => opponent.startsWith(OWN_VERSION))
    .map((score) => {
      const [share, range] = scoreInWords(score);
      const other = versionName(score.opponent.slice(OWN_VERSION.length));
      return `${versionName(label)} won ${share} against ${other} (${range}).`;
    });
  return sentences.join(" ");
}
