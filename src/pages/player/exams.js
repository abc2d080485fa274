/** A bot's exams, of which the newest counts. */

import { el, moment, percent } from "../shared/dom.js";
import { versionName } from "./reports.js";

/**
 * docs/web.md describes it.
 * @typedef {{game: string, label: string, score: number, low: number, high: number, skill: number | null, unix_time: number}} Exam
 */

/** @param {Exam} exam */
const interval = ({ low, high }) => `${percent(low, 1)} to ${percent(high, 1)}`;

/** @param {Exam} exam */
export const examInWords = (exam) =>
  `It won ${percent(exam.score, 1)} (likely ${interval(exam)})` +
  (exam.skill === null ? "." : `, with a skill of ${exam.skill.toFixed(2)}.`);

/** @param {Exam[]} exams the newest first */
export function examTable(exams) {
  if (exams.length === 0) return [];
  const hasSkill = exams[0].skill !== null;
  const columns = ["Version", "Score", ...(hasSkill ? ["Skill"] : []), "Finished"];
  /** @type {(exam: Exam, at: number) => HTMLElement} */
  const row = (exam, at) =>
    el(
      "tr",
      at === 0 ? { "aria-current": "true" } : {},
      el("th", { scope: "row" }, versionName(exam.label)),
      el("td", {}, percent(exam.score, 1), el("small", "soft", interval(exam))),
      hasSkill && el("td", {}, exam.skill?.toFixed(2)),
      el("td", {}, moment(exam.unix_time), at === 0 && el("small", "soft", "This one counts.")),
    );
  return [
    el("h3", {}, "Exams"),
    el(
      "table",
      { class: "records versions", "aria-label": "Exams" },
      el("thead", {}, el("tr", {}, ...columns.map((words) => el("th", { scope: "col" }, words)))),
      el("tbody", {}, ...exams.map(row)),
    ),
  ];
}
