/** The report on one record: did the edit help, why does it lose, and whom has it beaten. */

import { labelled, offer } from "../shared/controls.js";
import { el, number, percent, refresh, title, withShare } from "../shared/dom.js";
import { tile } from "./careers.js";
import { versionChart } from "./chart.js";
import { examTable } from "./exams.js";
import { addressOf, versionName } from "./reports.js";
import { versionTable } from "./versions.js";

/**
 * @typedef {import("./reports.js").Report} Report
 * @typedef {import("./reports.js").Version} Version
 */

/** Its parts are drawn apart, so that a change in one leaves the others' links and text alone. */
export class ReportCard {
  #tabs = el("nav", { class: "tabs", "aria-label": "Records" });
  #notice = el("p", { class: "bad", role: "status" });
  #heading = el("div", "row spread");
  #tiles = el("div", "tiles");
  #verdict = el("div");
  #earlier = el("select", { "aria-label": "Compare with" });
  #choice = el("div", "fields small", labelled("Compare with", this.#earlier));
  /** This is called with the label that the reader chooses. @type {(label: string) => void} */
  compareWith = () => {};
  #chart = el("section", "stack");
  #opponent = el("section", "stack");
  #advice = el("section", "stack");
  #steps = el("section", "stack");
  #table = versionTable();
  #exams = el("section", "stack");
  #card = el(
    "section",
    { class: "card stack", "aria-label": "Report" },
    this.#heading,
    this.#tiles,
    this.#verdict,
    this.#choice,
    el(
      "div",
      "findings",
      this.#chart,
      el("div", "stack", this.#advice, this.#opponent, this.#steps),
    ),
    this.#table.element,
    this.#exams,
  );
  element = el("div", "stack report", this.#tabs, this.#notice, this.#card);

  /**
   * @param {Pick<import("./reports.js").Reports, "all" | "shown" | "notice" | "isPinned">} reports
   * @param {import("./careers.js").Entry[]} records
   */
  draw({ all, shown, notice, isPinned }, records) {
    this.element.hidden = !shown && !notice;
    this.#card.hidden = !shown;
    this.#tabs.hidden = all.length < 2;
    refresh(this.#notice, notice);
    if (!shown) return;
    const version = shown.versions.find(({ label }) => label === shown.label) ?? shown.versions[0];
    const record = records.find((it) => it.game === shown.game && it.kind === shown.kind);
    refresh(this.#tabs, ...all.map((record) => tab(record, shown)));
    refresh(
      this.#heading,
      el("h2", {}, recordName(shown), hasVersions(shown) && `: ${versionName(shown.label)}`),
      isPinned && el("a", { href: addressOf(shown), class: "link" }, "Follow the newest version"),
    );
    refresh(this.#tiles, ...tiles(shown, version, record));
    refresh(this.#verdict, verdictOf(shown));
    this.#drawChoice(shown);
    refresh(this.#chart, ...versionChart(shown, hasVersions(shown)));
    refresh(this.#steps, ...steps(shown));
    refresh(this.#opponent, ...opponentTables(shown));
    refresh(this.#advice, ...advice(shown));
    this.#table.draw(shown, hasVersions(shown));
    refresh(this.#exams, ...examTable(shown.exams));
  }

  /** @param {Report} report */
  #drawChoice({ versions, label, earlier, best }) {
    const others = versions.filter((it) => it.label !== label);
    const choices = others.map((it) => [
      it.label,
      versionName(it.label) + (it.label === best ? " (best of the others)" : ""),
    ]);
    this.#choice.hidden = others.length === 0;
    this.#earlier.onchange = () => this.compareWith(this.#earlier.value);
    // A list that is open would close if it were filled again.
    const offered = JSON.stringify([choices, earlier]);
    if (offered === this.#earlier.dataset.offered) return;
    this.#earlier.dataset.offered = offered;
    offer(this.#earlier, earlier ? choices : [["", "Choose a version"], ...choices], earlier);
  }
}

const OUTCOMES = { better: "▲ Better", worse: "▼ Worse", unclear: "? Unclear" };

/** @param {Report} report */
export const verdictOf = ({ outcome, verdict }) =>
  el("p", `verdict ${outcome ?? ""}`, outcome && el("b", {}, OUTCOMES[outcome]), verdict);

/** A person who has never named a version is not told of versions. @param {Report} report */
const hasVersions = ({ kind, versions }) =>
  kind === "bot" || versions.some(({ label }) => label !== "-");

/** @param {number} count */
const matchCount = (count) => (count === 1 ? "1 match" : `${number(count)} matches`);

/** @param {Report} report */
const recordName = ({ game, kind }) => `${title(game)} by ${kind === "bot" ? "bot" : "hand"}`;

/** @type {(record: Report, shown: Report) => HTMLElement} */
function tab(record, shown) {
  const link = el("a", { href: addressOf(record) }, recordName(record));
  if (addressOf(record) === addressOf(shown)) link.setAttribute("aria-current", "true");
  return link;
}

/** @type {(report: Report, version: Version, record?: import("./careers.js").Entry) => (HTMLElement | false)[]} */
function tiles(report, { matches, wins, ladder }, record) {
  return [
    typeof record?.rating === "number"
      ? tile(
          "Rating",
          String(record.rating),
          record.places.rating ? "from ranked matches" : "provisional, and not on the board yet",
        )
      : tile("Rating", "None yet", "matches on the ladder earn one"),
    hasVersions(report) &&
      !!ladder &&
      tile(
        "This version on the ladder",
        String(ladder.rating),
        `likely ${ladder.low} to ${ladder.high}, from ${matchCount(ladder.matches)}`,
      ),
    tile(
      hasVersions(report) ? "This version won" : "Matches won",
      percent(wins / matches, 1),
      `${number(wins)} of ${number(matches)}, practice included`,
    ),
    report.skill !== null && tile("Skill", report.skill.toFixed(2), "100 is best play"),
  ];
}

/** @param {Report} report */
function steps(report) {
  const next = report.steps[report.steps.map((it) => it.beaten_by !== null).lastIndexOf(true) + 1];
  const items = report.steps.map((step, at) => {
    const { opponent, beaten_by } = step;
    const by = beaten_by && hasVersions(report) && ` by ${versionName(beaten_by)}`;
    const [style, words] = beaten_by
      ? ["beaten", "✓ Beaten"]
      : step === next
        ? ["next", "Next"]
        : ["", "Not yet"];
    const item = el("li", style, el("b", {}, opponent), el("small", {}, words, by));
    return withShare(item, at / report.steps.length);
  });
  const how =
    report.kind === "bot"
      ? [
          el("code", {}, `play ${report.game} ${next?.opponent}`),
          " is practice against the next. ",
          el("a", { href: "/guide", class: "link" }, "How to write a bot"),
        ]
      : [el("a", { href: "/play", class: "link" }, "Play the house")];
  return [
    el("h3", {}, "Steps to climb"),
    el("ol", { class: "climb", "aria-label": "Steps to climb" }, ...items),
    el(
      "small",
      "soft",
      "A step is climbed once luck cannot explain the lead. ",
      ...(next ? how : []),
    ),
  ];
}

/** @param {Report} report */
function opponentTables({ opponent, tables }) {
  const drawn = tables.map(({ title, headings, rows }) =>
    el(
      "table",
      "shares",
      el("caption", {}, title),
      headings.length > 1 &&
        el("tr", {}, el("td"), ...headings.map((words) => el("th", { scope: "col" }, words))),
      ...rows.map(([words, shares]) =>
        el(
          "tr",
          {},
          el("th", { scope: "row" }, words),
          ...shares.map((it) => el("td", {}, it !== null && percent(it))),
        ),
      ),
    ),
  );
  const whose = opponent === "players" ? "other players play" : `${opponent} plays`;
  return drawn.length > 0 ? [el("h3", {}, `How ${whose}`), ...drawn] : [];
}

/** @param {Report} report */
const advice = ({ advice }) =>
  advice.length === 0
    ? []
    : [
        el("h3", {}, "What to work on"),
        el(
          "ul",
          { class: "stack tips", "aria-label": "Advice" },
          ...advice.map((words) => el("li", {}, words)),
        ),
      ];
