/** How a run is going, and what came of it. */

import { fetchJson } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { counted, el, fill, number, percent, refresh, title } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { label, playerPath } from "../shared/names.js";
import { examInWords } from "../player/exams.js";
import { ReportCard, verdictOf } from "../player/report.js";
import { curveOf } from "./curve.js";
import { Stepper } from "./stepper.js";

/**
 * @typedef {import("./run.js").Run} Run
 * @typedef {import("../player/reports.js").Report} Report
 */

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
  #curve = el("figure", "curve");
  #news = el("div", { class: "stack", "aria-live": "polite" });
  #printed = el("pre", { class: "printed", tabindex: "0", "aria-label": "Printed", hidden: "" });
  #findings = el("div", "stack");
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
    this.#curve,
    this.#news,
    this.#stepper.element,
    this.#printed,
  );
  /** Stands below it. */
  report = el("div", { hidden: "" }, this.#card.element);

  clear() {
    this.#run = undefined;
    this.element.hidden = this.report.hidden = true;
    for (const part of [this.#news, this.#printed, this.#curve]) part.replaceChildren();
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
    refresh(this.#curve, ...curveOf(run.results, plan.rounds));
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
    // The position shows what its own call printed.
    this.#printed.hidden = Boolean(call.decision.printed);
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
    if (isDuel) await this.#report(run, name);
    else
      fill(
        this.#findings,
        ...soloWords(run, this.#soloCosts).map((it, at) => el("p", at === 0 ? "verdict" : "", it)),
      );
    if (this.#run !== run) return;
    fill(
      this.#news,
      problem,
      this.#findings,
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
   * Draws the report, with its verdict and first advice beside the editor.
   * @param {Run} run
   * @param {string} name
   */
  async #report(run, name, earlier = "") {
    const player = `/api/players/${encodeURIComponent(name)}`;
    const query = {
      game: run.plan.game,
      kind: "bot",
      label: run.version,
      ...(earlier && { earlier }),
    };
    const path = `${player}/reports?${new URLSearchParams(query)}`;
    const [{ reports }, { records }] = await Promise.all([fetchJson(path), fetchJson(player)]);
    /** @type {Report} */
    const shown = reports[0];
    if (this.#run !== run) return;
    this.#card.compareWith = (label) =>
      this.#report(run, name, label).catch(() => this.lacksReport(run));
    this.#card.draw({ all: [], shown, notice: "", isPinned: false }, records);
    for (const anchor of this.#card.element.querySelectorAll("a")) {
      const address = anchor.getAttribute("href") ?? "";
      if (address.startsWith("?")) anchor.href = playerPath(name) + address;
      anchor.target = "_blank";
    }
    this.report.hidden = false;
    fill(
      this.#findings,
      verdictOf(shown),
      ...shown.advice.slice(0, 1).map((it) => el("p", {}, it)),
    );
  }
}

/** In a new tab, so that the editor and a run stay.
 * @type {(href: string, words: string, style?: string) => HTMLElement} */
const link = (href, words, style = "link") =>
  el("a", { href, target: "_blank", class: style }, words);

/** @typedef {{version: string, cost: number}} SoloCost Its cost is in tenths of a point. */

/**
 * A solo game is solved, so the coach has given each mistake's exact cost.
 * @param {Run} run
 * @param {Map<string, SoloCost>} costs
 */
function soloWords({ plan, version, played, mistakes }, costs) {
  // Each part is rounded before they are added, so that the list adds up to the whole.
  const worst = [...mistakes]
    .map(([place, { count, cost, better }]) => {
      return {
        words: `When ${place}, "${better}" is better`,
        count,
        tenths: Math.round((1000 * cost) / played),
      };
    })
    .sort((a, b) => b.tenths - a.tenths);
  /** @type {(parts: typeof worst, field: "count" | "tenths") => number} */
  const sum = (parts, field) => parts.reduce((all, it) => all + it[field], 0);
  const points = (/** @type {number} */ tenths) => `${(tenths / 10).toFixed(1)} points`;
  const before = costs.get(plan.game);
  costs.set(plan.game, { version, cost: sum(worst, "tenths") });
  const now =
    worst.length === 0
      ? "This version made no mistake."
      : `This version gave up ${points(sum(worst, "tenths"))} of its chance to win a round.`;
  const then =
    before && before.version !== version ? ` The one before gave up ${points(before.cost)}.` : "";
  const rest = worst.splice(LISTED_MISTAKES);
  if (rest.length > 0)
    worst.push({ words: "Other mistakes", count: sum(rest, "count"), tenths: sum(rest, "tenths") });
  return [
    now + then,
    ...worst.map(
      ({ words, count, tenths }) => `${words}: ${counted(count, "time")}, ${points(tenths)}.`,
    ),
  ];
}
