/** Importing a class list, after a look at what that would do. */

import { button } from "../shared/controls.js";
import { counted, el, fill } from "../shared/dom.js";
import { Status, Upload, card, noteList, row, table } from "./parts.js";

/**
 * @typedef {{line: number, name: string, in_this_list: string, before: string}} Doubt
 * @typedef {{doubts?: Doubt[], new: import("./slips.js").Slip[], known: number, notes: string[], sheet?: string}} Plan
 */

export class ClassList {
  #office;
  #slips;
  /** By line, these are the doubts so far, and whether each is the same student.
   * @type {Map<number, Doubt & {isSame?: boolean}>} */
  #doubts = new Map();
  /** This counts the previews, so that a slow one cannot replace a later one. */
  #previews = 0;
  #upload = new Upload("Drop the school's class list here, or click to choose it.", () => {
    this.#doubts.clear();
    this.#preview();
  });
  #status = new Status();
  #questions = el("div", "stack");
  #plan = el("div", "stack");
  element = card(
    "The class list",
    el(
      "p",
      "soft",
      "It is a CSV file, or one name a line. For latecomers, drop the newer list: those who have a name keep it.",
    ),
    this.#upload.element,
    this.#questions,
    this.#status.element,
    this.#plan,
  );

  /**
   * @param {import("./office.js").Office} office
   * @param {import("./slips.js").Slips} slips
   */
  constructor(office, slips) {
    this.#office = office;
    this.#slips = slips;
  }

  /** @type {(more?: import("./office.js").Query) => Promise<Plan>} */
  #ask(more) {
    const doubts = [...this.#doubts.values()];
    const same = doubts.filter((it) => it.isSame).map(({ line, name }) => `${line}=${name}`);
    const others = doubts.filter((it) => it.isSame === false).map(({ line }) => String(line));
    const query = { ...this.#upload.query, same, new: others, ...more };
    return this.#office.ask("roster", query, this.#upload.contents);
  }

  async #preview() {
    const own = ++this.#previews;
    this.#drawQuestions();
    fill(this.#plan);
    this.#status.say("");
    if (!this.#upload.contents) return;
    try {
      const plan = await this.#ask();
      if (own === this.#previews) this.#show(plan);
    } catch (why) {
      if (own === this.#previews) this.#status.complain(why);
    }
  }

  /** @param {Plan} plan */
  #show({ doubts, new: students, known, notes }) {
    for (const doubt of doubts ?? []) this.#doubts.set(doubt.line, doubt);
    this.#drawQuestions();
    if (doubts) return this.#status.say("Answer each question, and the names will be shown.");
    this.#status.say(
      `Nothing is changed yet. New students: ${students.length}. There already: ${known}.`,
    );
    const words =
      students.length > 0 ? `Import ${counted(students.length, "student")}` : "Import the changes";
    fill(
      this.#plan,
      noteList(notes),
      el(
        "div",
        "row",
        button(words, () => this.#status.attempt(() => this.#import()), { style: "primary" }),
      ),
      students.length > 0 &&
        table(
          "New names",
          ["Name on the server", "In the list"],
          students.map((it) => row(it.name, it.listed_as)),
        ),
    );
  }

  async #import() {
    const plan = await this.#slips.awaiting(this.#ask({ import: "" }));
    if (plan.doubts) {
      this.#preview();
      return "";
    }
    this.#upload.clear();
    this.#doubts.clear();
    this.#drawQuestions();
    fill(this.#plan, noteList(plan.notes));
    this.#slips.add(plan.new, plan.sheet);
    return `Imported. New: ${plan.new.length}. There already: ${plan.known}.`;
  }

  #drawQuestions() {
    const questions = [...this.#doubts.values()].map((doubt) => {
      /** @type {(words: string, isSame: boolean) => HTMLElement} */
      const answer = (words, isSame) =>
        button(words, () => ((doubt.isSame = isSame), this.#preview()), {
          isPressed: doubt.isSame === isSame,
        });
      return el(
        "div",
        { class: "doubt stack", role: "group", "aria-label": `Line ${doubt.line}` },
        el("b", {}, `Line ${doubt.line} may or may not be ${doubt.name}.`),
        el("p", {}, `In this list: ${doubt.in_this_list}`, el("br"), `Before: ${doubt.before}`),
        el("div", "row", answer("The same student", true), answer("Another student", false)),
      );
    });
    fill(this.#questions, ...questions);
  }
}
