/** The live view of every student. */

import { pause, showLiveness, showSeason } from "../shared/api.js";
import { button, labelled, offer, redraw } from "../shared/controls.js";
import { counted, el, moment, number, percent, refresh } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { local } from "../shared/storage.js";
import { CODED_GAMES } from "../code/starters.js";
import { Status, noteList, table } from "./parts.js";
import { StudentDialog } from "./student.js";

/**
 * @typedef {object} Student
 * @property {string} name
 * @property {boolean} is_listed
 * @property {boolean} is_stuck
 * @property {boolean} is_here
 * @property {number | null} last_seen
 * @property {string[]} problems
 * @property {Record<string, {wins: number, matches: number}>} best is by house bot
 * @property {import("../player/exams.js").Exam | null} exam
 *
 * @typedef {{address: string, count: number, words: string}} FailedLogin
 * @typedef {{students: Student[], more: number, failed_logins: FailedLogin[], season: string, notes: string[]}} View
 */

const GAP_MS = 1500;
/** A student who could not log in is not connected, but is in the room if they tried this lately. */
const LATELY_SECONDS = 15 * 60;
const STATES = ["Stuck", "Absent", "Here"];

/** @param {Student} student */
function stateOf({ is_stuck, is_here, last_seen }) {
  const isAround = is_here || Date.now() / 1000 - (last_seen ?? 0) < LATELY_SECONDS;
  if (is_stuck && isAround) return "Stuck";
  return is_here ? "Here" : "Absent";
}

export class Lesson {
  #office;
  #slips;
  #dialog;
  #toClass;
  #game = el("select", { "aria-label": "Results in" });
  #counts = el("h2");
  #students = el("div", "scrolls");
  #rest = el("div", "stack");
  #status = new Status();
  element;

  /**
   * @param {import("./office.js").Office} office
   * @param {import("./slips.js").Slips} slips
   * @param {AbortSignal} ended
   * @param {() => void} toClass
   */
  constructor(office, slips, ended, toClass) {
    this.#office = office;
    this.#slips = slips;
    this.#toClass = toClass;
    this.#dialog = new StudentDialog(office, slips);
    const duels = CODED_GAMES.filter((it) => it.is_duel).map(({ word, title }) => [word, title]);
    offer(this.#game, duels, local.get("lesson"));
    this.#game.onchange = () => (local.set("lesson", this.#game.value), this.#look(ended));
    /** @type {(href: string, words: string) => HTMLElement} */
    const link = (href, words) => el("a", { href, class: "button", target: "_blank" }, words);
    this.element = el(
      "section",
      { class: "card stack", "aria-label": "The lesson" },
      el(
        "div",
        "row spread",
        this.#counts,
        el(
          "div",
          "fields",
          labelled("Results in", this.#game),
          link("/play?host", "Host a table"),
          link("/", "Projector"),
        ),
      ),
      this.#students,
      this.#rest,
      this.#status.element,
      this.#dialog.element,
    );
    this.#follow(ended);
  }

  /** It goes on behind the other sections too, since that is how the page learns of its login's end.
   * @param {AbortSignal} ended */
  async #follow(ended) {
    for (; !ended.aborted; await pause(GAP_MS)) {
      if (document.hidden) continue;
      if (this.element.hidden) await this.#office.ask("lesson").catch(() => {});
      else await this.#look(ended);
    }
  }

  /** @param {AbortSignal} ended */
  async #look(ended) {
    const game = this.#game.value;
    /** @type {View | undefined} */
    const view = await this.#office.ask("lesson", { game }).catch(() => undefined);
    if (ended.aborted) return;
    showLiveness(Boolean(view), "The server does not answer");
    if (view && game === this.#game.value) this.#draw(view, game);
  }

  /** @type {(view: View, game: string) => void} */
  #draw({ students, more, failed_logins, season, notes }, game) {
    showSeason(season);
    const groups = STATES.map((state) => students.filter((it) => stateOf(it) === state));
    const counts = STATES.map((state, at) => `${groups[at].length} ${state.toLowerCase()}`);
    refresh(this.#counts, students.length > 0 ? counts.join(", ") : "Nobody is here yet");
    const hasList = students.some((it) => it.is_listed);
    const house = gameCalled(game)?.house.map(({ name }) => name) ?? [];
    const rows = groups
      .flatMap((group) => group.sort((a, b) => a.name.localeCompare(b.name)))
      .map((student) => this.#row(student, house, hasList));
    const headings = [
      "Student",
      "State",
      "Problem",
      ...house.map((name) => `Best v ${name}`),
      "Handed in",
    ];
    const [kept, next] = [this.#students.firstElementChild, table("Students", headings, rows)];
    const layout = (/** @type {Element} */ it) =>
      [...it.querySelectorAll("th, .name")].map((it) => it.textContent).join();
    if (!kept || layout(kept) !== layout(next)) redraw(this.#students, rows.length > 0 && next);
    else {
      // Only the cells that differ are drawn again, so that no name vanishes under a click.
      const cells = next.querySelectorAll("td");
      kept.querySelectorAll("td").forEach((cell, at) => refresh(cell, ...cells[at].childNodes));
      kept.querySelectorAll("tbody tr").forEach((row, at) => (row.className = rows[at].className));
    }
    const unseen = students.filter((it) => it.is_listed && !it.is_here && it.last_seen === null);
    const failures = failed_logins.map(
      ({ address, count, words }) =>
        `Somebody at ${address} ${words} (${counted(count, "connection")}).`,
    );
    redraw(
      this.#rest,
      noteList([
        ...failures,
        ...notes,
        ...(more > 0 ? [`${number(more)} more are not shown.`] : []),
      ]),
      el(
        "div",
        "row small",
        !hasList && button("Import the class list", this.#toClass, { style: "primary" }),
        unseen.length > 0 &&
          button(`New slips for the ${unseen.length} who never logged in`, () =>
            this.#renew(unseen),
          ),
      ),
    );
  }

  /** @type {(student: Student, house: string[], hasList: boolean) => HTMLElement} */
  #row(student, house, hasList) {
    const { name, is_listed, last_seen, problems, best, exam } = student;
    const state = stateOf(student);
    /** @type {(words: import("../shared/dom.js").Child, detail?: string | false) => HTMLElement} */
    const cell = (words, detail) => el("td", {}, words, detail && el("small", "soft", detail));
    const results = house.map((bot) =>
      best[bot]
        ? cell(percent(best[bot].wins / best[bot].matches), `of ${number(best[bot].matches)}`)
        : cell(""),
    );
    const skill = typeof exam?.skill === "number" ? `, skill ${exam.skill.toFixed(1)}` : "";
    return el(
      "tr",
      state.toLowerCase(),
      cell(
        button(name, () => this.#dialog.open(name), { style: "name" }),
        hasList && !is_listed && "not on the list",
      ),
      cell(
        el("b", {}, state),
        state === "Absent" && (last_seen ? moment(last_seen) : "never came"),
      ),
      el("td", "problem", problems.filter((it) => !it.startsWith("earlier:")).join("; ")),
      ...results,
      exam ? cell(percent(exam.score, 1) + skill, moment(exam.unix_time)) : cell(""),
    );
  }

  /** This is for a sheet that was lost or never printed. @param {Student[]} students */
  #renew(students) {
    if (
      !confirm(`The old slips of ${counted(students.length, "student")} will stop working. Go on?`)
    )
      return;
    this.#status.attempt(async () => {
      for (const { name } of students) {
        const { slip } = await this.#slips.awaiting(this.#office.ask("change/reset", { name }));
        this.#slips.add([slip]);
      }
      return "";
    });
  }
}
