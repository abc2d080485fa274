/** One student's code, and what the teacher can do about their name. */

import { button, offer } from "../shared/controls.js";
import { el, fill, moment, title } from "../shared/dom.js";
import { playerPath } from "../shared/names.js";
import { Status } from "./parts.js";

/** @typedef {import("../code/locker.js").Listed} Listed */

export class StudentDialog {
  #office;
  #slips;
  #name = "";
  /** @type {Listed[]} */
  #texts = [];
  #heading = el("h2");
  #report = el("a", { class: "button", target: "_blank" }, "Their results");
  #which = el("select", { "aria-label": "Which code" });
  #code = el("ol", { class: "listing", tabindex: "0", "aria-label": "Their code" });
  #status = new Status();
  /** @type {HTMLDialogElement} */
  element = el(
    "dialog",
    { class: "card", "aria-label": "Student" },
    el(
      "div",
      "stack",
      el(
        "div",
        "row spread",
        this.#heading,
        button("Close", () => this.element.close()),
      ),
      el(
        "div",
        "row small",
        button("New secret", () => this.#reset()),
        button("Rename", () => this.#rename()),
        button("Kick", () => this.#kick()),
        button("Remove", () => this.#remove()),
        this.#report,
      ),
      this.#status.element,
      this.#which,
      this.#code,
    ),
  );

  /**
   * @param {import("./office.js").Office} office
   * @param {import("./slips.js").Slips} slips
   */
  constructor(office, slips) {
    this.#office = office;
    this.#slips = slips;
    this.#which.onchange = () => this.#showCode().catch((why) => this.#status.complain(why));
  }

  /** @param {string} name */
  async open(name) {
    this.#name = this.#heading.textContent = name;
    this.#report.href = playerPath(name);
    this.#which.hidden = this.#code.hidden = true;
    this.#status.say("");
    this.element.showModal();
    try {
      const { texts } = await this.#office.ask("shelf", { name });
      if (name !== this.#name) return;
      this.#texts = texts;
      offer(
        this.#which,
        this.#texts.map((text, at) => [String(at), describe(text)]),
      );
      if (texts.length > 0) await this.#showCode();
      else this.#status.say("They have saved no code.");
    } catch (why) {
      this.#status.complain(why);
    }
  }

  async #showCode() {
    const [name, text] = [this.#name, this.#texts[this.#which.selectedIndex]];
    const { game, language, label } = text;
    [this.#which.hidden, this.#code.hidden] = [false, true];
    /** @type {{code: string}} */
    const { code } = await this.#office.ask("text", { name, game, language, label });
    if (name !== this.#name || text !== this.#texts[this.#which.selectedIndex]) return;
    fill(
      this.#code,
      ...code
        .trimEnd()
        .split("\n")
        .map((line) => el("li", {}, line)),
    );
    this.#code.hidden = false;
  }

  #reset() {
    if (confirm(`${this.#name} will be logged out, and their old secret will stop working. Go on?`))
      this.#change("reset", "", true);
  }

  #rename() {
    const text = prompt(
      `A new name for ${this.#name}. Their secret, code and results stay.`,
      this.#name,
    );
    if (text) this.#change("rename", text, true);
  }

  #kick() {
    if (
      confirm(
        `${this.#name} will be disconnected, and cannot rejoin a table at which they sit. Go on?`,
      )
    )
      this.#change("kick", "", false);
  }

  #remove() {
    if (confirm(`Delete ${this.#name} for good, with all their code, exams and results?`))
      this.#change("remove", "", true);
  }

  /** @type {(deed: string, text: string, closes: boolean) => void} */
  #change(deed, text, closes) {
    this.#status.attempt(async () => {
      const reply = this.#office.ask(`change/${deed}`, { name: this.#name, text });
      const { words, slip, notes } = await this.#slips.awaiting(reply);
      if (closes) this.element.close();
      if (slip) this.#slips.add([slip]);
      return [words, ...notes].join(" ");
    });
  }
}

/** @param {Listed} text */
const describe = ({ game, language, label, unix_time, result, is_handed_in }) =>
  `${title(game)}, ${label}.${language}, ${moment(unix_time)}. ${result || "Not run."}${is_handed_in ? " Handed in." : ""}`;
