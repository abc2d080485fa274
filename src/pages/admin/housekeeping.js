/** A notice, a backup and a new season. */

import { button, form, labelled } from "../shared/controls.js";
import { el } from "../shared/dom.js";
import { download } from "../shared/download.js";
import { Status, card, today } from "./parts.js";

/** @param {import("./office.js").Office} office */
export function housekeeping(office) {
  /**
   * Makes a form that sends one line of text.
   * @type {(deed: string, label: string, action: string, question: (text: string) => string) => HTMLElement[]}
   */
  const sender = (deed, label, action, question) => {
    const [box, status] = [el("input", { required: "" }), new Status()];
    const send = async () => {
      const { words, notes } = await office.ask(`change/${deed}`, { text: box.value });
      box.value = "";
      return [words, ...notes].join(" ");
    };
    const submit = () => confirm(question(box.value)) && status.attempt(send);
    return [form("fields", submit, labelled(label, box), el("button", {}, action)), status.element];
  };
  const ofBackup = new Status();
  const backUp = async () => {
    const name = `dicehall-${today()}.db`;
    download(name, await office.fetchFile("backup"));
    return `Downloaded ${name}.`;
  };
  return el(
    "div",
    "halves",
    card(
      "A notice",
      el(
        "p",
        "soft",
        "It is shown to everybody who has the play page or the code page open, or a terminal.",
      ),
      ...sender("say", "Notice", "Send", (text) => `Show this to everybody?\n\n${text}`),
    ),
    card(
      "A backup",
      el(
        "p",
        "soft",
        "It is one file with all the names, code, exams and results. Keep it private, and on another disk.",
      ),
      el(
        "div",
        "row",
        button("Download a backup", () => ofBackup.attempt(backUp)),
      ),
      ofBackup.element,
    ),
    card(
      "A new season",
      el(
        "p",
        "soft",
        "The boards and exams start empty. Names, secrets and code stay, and the old season's marks stay under Marks.",
      ),
      ...sender(
        "season",
        "Name of the season",
        "Start it",
        (text) =>
          `Start the season ${text}? Nobody can play or hand in for the old one after that.`,
      ),
    ),
  );
}
