/** What the sections of the teacher's page share. */

import { labelled } from "../shared/controls.js";
import { el } from "../shared/dom.js";

/** @typedef {import("../shared/dom.js").Child} Child */

/** @type {(heading: string, ...children: Child[]) => HTMLElement} */
export const card = (heading, ...children) =>
  el("section", { class: "card stack", "aria-label": heading }, el("h2", {}, heading), ...children);

/** @param {string[]} notes */
export const noteList = (notes) =>
  notes.length > 0 && el("ul", "notes soft small", ...notes.map((note) => el("li", {}, note)));

/** @type {(label: string, headings: Child[], rows: HTMLElement[]) => HTMLElement} */
export const table = (label, headings, rows) =>
  el(
    "table",
    { class: "sheet", "aria-label": label },
    el("thead", {}, el("tr", {}, ...headings.map((words) => el("th", { scope: "col" }, words)))),
    el("tbody", {}, ...rows),
  );

/** @type {(...cells: Child[]) => HTMLElement} */
export const row = (...cells) => el("tr", {}, ...cells.map((cell) => el("td", {}, cell)));

/** A line that says how a piece of work is going, and what came of it. */
export class Status {
  #isBusy = false;
  element = el("p", { class: "status", role: "status" });

  /** @type {(words: string, style?: string) => void} */
  say(words, style = "") {
    this.element.className = `status ${style}`;
    this.element.textContent = words;
  }

  /** The server's errors are worded to follow a program's name. @param {unknown} why */
  complain(why) {
    const words = why instanceof Error ? why.message : String(why);
    this.say(words[0].toUpperCase() + words.slice(1), "bad");
  }

  /** A second press does nothing while the first is at work. @param {() => Promise<string>} work */
  async attempt(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.say("Working…", "soft");
    await work().then(
      (words) => this.say(words, "good"),
      (why) => this.complain(why),
    );
    this.#isBusy = false;
  }
}

/** A place to drop a school's file or to choose one, with the settings for one that is misread. */
export class Upload {
  #picker = el("input", { type: "file", class: "unseen" });
  #name = el("b");
  #columns = [el("input"), el("input")];
  #encoding = el("input", { placeholder: "windows-1250" });
  #fileName = "";
  /** This is a copy, so that what is imported is what was shown. @type {Blob | undefined} */
  contents;
  element;

  /**
   * @param {string} words
   * @param {() => void} changed
   */
  constructor(words, changed) {
    const zone = el("label", "drop", words, this.#picker, this.#name);
    const settings = el(
      "details",
      "small",
      el("summary", {}, "If the file is read wrongly"),
      el(
        "div",
        "fields",
        labelled("Heading or number of the names (--column)", this.#columns[0]),
        labelled("That of the last names, if apart", this.#columns[1]),
        labelled("Encoding (--encoding)", this.#encoding),
      ),
    );
    this.element = el("div", {}, zone, settings);
    /** @param {File | undefined} file */
    const take = async (file) => {
      if (!file) return;
      // A folder, or a file that another program has locked, cannot be read.
      const bytes = await file.arrayBuffer().catch(() => undefined);
      this.contents = bytes && new Blob([bytes]);
      this.#fileName = bytes ? file.name : "";
      this.#name.textContent = bytes
        ? file.name
        : `${file.name} cannot be read. Close it, and try again.`;
      this.#picker.value = "";
      changed();
    };
    this.#picker.onchange = () => take(this.#picker.files?.[0]);
    zone.ondrop = ({ dataTransfer }) => take(dataTransfer?.files[0]);
    settings.onchange = changed;
  }

  clear() {
    [this.contents, this.#fileName, this.#name.textContent] = [undefined, "", ""];
  }

  get query() {
    const column = this.#columns.map(({ value }) => value.trim());
    return { file: this.#fileName, column, encoding: this.#encoding.value.trim() };
  }
}

/** This is the local date, for a file's name. */
export const today = () => new Date().toLocaleDateString("sv");
