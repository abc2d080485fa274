/** How a run is going, and what came of it. */

import { fetchJson } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { counted, el, fill, number, percent, refresh, title } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { label, playerPath } from "../shared/names.js";
import { examInWords } from "../player/exams.js";
import { ReportCard } from "../player/report.js";
import { Stepper } from "./stepper.js";

/**
 * @typedef {import("./run.js").Run} Run
 * @typedef {import("../player/reports.js").Report} Report
 */

/** A version with fewer matches against the house was only stepped through, or failed. */
const COMPARABLE_MATCHES = 50;
const LISTED_MISTAKES = 3;

/** @param {Run} run */
export const scoreOf = ({ played, wins }) =>
  played === 0 ? "" : `Won ${number(wins)} of ${number(played)} (${percent(wins / played, 1)}).`;

/** Says in one line what stopped a run, if anything did. @param {Run} run */
export function faultOf({ plan, fault, trouble }) {
  const place = title(plan.game) + (fault?.line ? `, line ${fault.line}` : "");
  return fault ? `${place}: ${fault.words}` : trouble;
}

/** @param {Run} run */
function troubleOf({ trouble, unkept }) {
  const lost = `The server could not store ${number(unkept)} of these matches, so no report has them.`;
  return unkept ? `${trouble} ${lost}` : trouble;
}

export class Outcome {
  #status = el("p", { role: "status" });
  #bar = el("progress", { "aria-label": "Progress", hidden: "" });
  #news = el("div", { class: "stack", "aria-live": "polite" });
  #printed = el("pre", { class: "printed", tabindex: "0", "aria-label": "Printed", hidden: "" });
  #stepper = new Stepper();
  #card = new ReportCard();
  /** The run that is shown, so that a slow fetch cannot draw an older one. @type {Run | undefined} */
  #run;
  /** Stands beside the editor. */
  element = el(
    "section",
    { class: "card stack", "aria-label": "This run", hidden: "" },
    this.#status,
    this.#bar,
    this.#news,
    this.#stepper.element,
    this.#printed,
  );
  /** Stands below it. */
  report = el("div", { hidden: "" }, this.#card.element);

  clear() {
    this.#run = undefined;
    this.element.hidden = this.report.hidden = true;
    for (const part of [this.#news, this.#printed]) part.replaceChildren();
    this.#stepper.hide();
  }

  /** @param {string} words */
  complain(words) {
    this.clear();
    this.element.hidden = false;
    this.#status.hidden = this.#bar.hidden = this.#printed.hidden = true;
    fill(this.#news, el("p", { class: "bad", role: "alert" }, words));
  }

  /** @param {Run} run */
  progress(run, isOver = false) {
    const { plan, played, printed, waitsFor, isStopped, version } = run;
    this.#run = run;
    [this.element.hidden, this.#status.hidden, this.#bar.hidden] = [false, false, isOver];
    Object.assign(this.#bar, { max: plan.rounds, value: played });
    const state = isOver
      ? `Version ${version}.`
      : `${waitsFor || (plan.isExam ? "Sitting the exam" : "Playing")}…`;
    const stopped = isOver ? "Stopped." : "Finishing the open matches…";
    // A screen reader is told when it begins and ends, and not of every match.
    this.#status.setAttribute("aria-busy", String(!isOver && played > 0));
    refresh(this.#status, isStopped ? stopped : state, " ", scoreOf(run));
    if (this.#printed.textContent !== printed) this.#printed.textContent = printed;
    this.#printed.hidden = !printed;
    this.#printed.scrollTop = this.#printed.scrollHeight;
  }

  /**
   * @param {Run} run
   * @param {(line: number) => void} showLine
   */
  fault({ fault, plan }, showLine) {
    if (!fault) return;
    const { words, line, call } = fault;
    const heading = line ? button(`Line ${line}`, () => showLine(line), { isStep: true }) : "";
    const alert = el("div", { class: "fault", role: "alert" }, heading, el("p", {}, words));
    fill(this.#news, alert);
    if (!call) return;
    this.#printed.hidden = true;
    this.#stepper.showFault(plan.game, call);
  }

  /**
   * Says what an exam came to, above any fault that ended it.
   * @param {Run} run
   * @param {import("../player/exams.js").Exam | undefined} exam is the one that counts, if that is known
   */
  exam({ plan, played, trouble, goesOn }, exam) {
    const isFinished = played === plan.rounds;
    const words = isFinished
      ? `Handed in. ${exam ? examInWords(exam) : ""}`
      : `The exam was not finished, so it has no score. ${trouble}`;
    this.#news.prepend(el("p", isFinished ? "verdict" : { class: "bad", role: "alert" }, words));
    if (isFinished && goesOn)
      this.#news.append(el("small", "soft", "It sat the exam with the variables of its last run."));
  }

  /** @param {Run} run */
  async step({ plan, last }) {
    [this.#printed.hidden, this.#status.hidden] = [true, true];
    if (last) await this.#stepper.show(plan.game, last);
  }

  /**
   * @param {Run} run
   * @param {string} name
   */
  async results(run, name) {
    const { plan, played, losses } = run;
    const trouble = troubleOf(run);
    const table = plan.table && link(`/table/${plan.table}`, `The standings of ${plan.table}`);
    const lost = losses.map(({ id, opponent }, at) =>
      link(`/match/${id}`, `${at + 1}. ${label({ name: opponent })}`, "tag"),
    );
    const problem = trouble && el("p", { class: "bad", role: "alert" }, trouble);
    fill(this.#news, problem);
    if (played === 0) return;
    const isDuel = gameCalled(plan.game)?.is_duel;
    const words = isDuel ? await this.#report(run, name) : soloWords(run, this.#soloCosts);
    if (this.#run !== run) return;
    fill(
      this.#news,
      problem,
      ...words.map((it, at) => el("p", at === 0 ? "verdict" : "", it)),
      lost.length > 0 && el("p", "row", "Replay a lost match:", ...lost),
      table && el("p", {}, table),
      run.goesOn &&
        el("small", "soft", "It went on with its variables. An edit or a reload clears them."),
    );
  }

  /** @param {Run} run */
  lacksReport(run) {
    const rest = run.unkept ? "" : "The matches so far are counted.";
    const words = `${troubleOf(run)} The report cannot be fetched now. ${rest}`;
    fill(this.#news, el("p", { class: "bad", role: "alert" }, words));
  }

  /** What the last run of each solo game gave up in a round. @type {Map<string, SoloCost>} */
  #soloCosts = new Map();

  /**
   * Draws the report, and gives its verdict and first advice.
   * @param {Run} run
   * @param {string} name
   */
  async #report(run, name) {
    const player = `/api/players/${encodeURIComponent(name)}`;
    const path = `${player}/reports?game=${run.plan.game}&kind=bot&label=${run.version}`;
    /** @type {(path: string) => Promise<Report>} */
    const fetchReport = async (path) => (await fetchJson(path)).reports[0];
    let [shown, { records }] = await Promise.all([fetchReport(path), fetchJson(player)]);
    const earlier = shown.versions.find(
      (it) => it.label !== shown.label && it.matches >= COMPARABLE_MATCHES,
    );
    const wanted = earlier?.label ?? shown.label;
    if (wanted !== shown.earlier) shown = await fetchReport(`${path}&earlier=${wanted}`);
    if (this.#run !== run) return [];
    this.#card.draw({ all: [], shown, notice: "", isPinned: false }, records);
    for (const anchor of this.#card.element.querySelectorAll("a")) {
      const address = anchor.getAttribute("href") ?? "";
      if (address.startsWith("?")) anchor.href = playerPath(name) + address;
      anchor.target = "_blank";
    }
    this.report.hidden = false;
    return [shown.verdict, ...shown.advice.slice(0, 1)];
  }
}

/** In a new tab, so that the editor and a run stay.
 * @type {(href: string, words: string, style?: string) => HTMLElement} */
const link = (href, words, style = "link") =>
  el("a", { href, target: "_blank", class: style }, words);

/** @typedef {{version: string, cost: number}} SoloCost */

/**
 * A solo game is solved, so the coach has given each mistake's exact cost.
 * @param {Run} run
 * @param {Map<string, SoloCost>} costs
 */
function soloWords({ plan, version, played, mistakes }, costs) {
  const worst = [...mistakes].sort((a, b) => b[1].cost - a[1].cost);
  const points = (/** @type {number} */ cost) => `${((100 * cost) / played).toFixed(1)} points`;
  const cost = worst.reduce((sum, it) => sum + it[1].cost, 0);
  const before = costs.get(plan.game);
  costs.set(plan.game, { version, cost: cost / played });
  const now =
    cost === 0
      ? "This version made no mistake."
      : `This version gave up ${points(cost)} of its chance to win a round.`;
  const then =
    before && before.version !== version
      ? ` The one before gave up ${points(before.cost * played)}.`
      : "";
  const mistake = (/** @type {typeof worst[number]} */ [place, { count, cost, better }]) =>
    `When ${place}, "${better}" is better: ${counted(count, "time")}, ${points(cost)}.`;
  return [now + then, ...worst.slice(0, LISTED_MISTAKES).map(mistake)];
}
