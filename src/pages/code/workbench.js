/** The code that is being edited, with its explanation, its earlier versions and its file. */

import { button, redraw } from "../shared/controls.js";
import { el, fill, moment, refresh } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { LANGUAGES, kitOf, versionOf } from "./starters.js";

const KEYS = "Ctrl+Enter runs it. Tab indents; to leave the box, press Esc and then Tab.";
const OF_LANES =
  "Since you wrote this code, many matches are played at once, and they all share its variables. " +
  "Keep what belongs to one hand of Liar's dice in hand.notes, or set At once to 1.";

export class Workbench {
  #drafts;
  #topic = "";
  #isDuel = false;
  /** The code as this tab last saved or loaded it. */
  #saved = "";
  #file = "";
  /** @type {import("./starters.js").Starter} */
  #starter = { code: "", whole: String };
  #place = el("div");
  #ofLanes = el(
    "p",
    { class: "card row spread", role: "note", hidden: "" },
    OF_LANES,
    button("Got it", () => (this.#drafts.setKnowsOfLanes(this.#topic, true), this.#draw())),
  );
  #where = el("small", "soft");
  #versions = el("ol", { class: "stack", "aria-label": "Earlier versions" });
  #history = el("details", {}, el("summary", {}, "Earlier versions"), this.#versions);
  editor = new Editor("", LANGUAGES.js, () => {});
  element = el(
    "div",
    "stack",
    this.#ofLanes,
    this.#place,
    el("small", { class: "soft", id: "editor-keys" }, KEYS),
    el(
      "div",
      "row small",
      button("Download", () => this.#download(), { isStep: true }),
      button("Start again", () => this.#bringBack(this.#starter.code), { isStep: true }),
      el("a", { href: "/bots", class: "link" }, "Run it on your own machine"),
    ),
    this.#where,
    this.#history,
  );
  guide = el("section", { class: "card stack", "aria-label": "What decide is given" });

  /** @param {string} name */
  constructor(name) {
    this.#drafts = new Drafts(name);
  }

  get name() {
    return this.#drafts.name;
  }

  /** @param {string} name */
  becomes(name) {
    this.#drafts.becomes(name);
    // A login may end while somebody types, and a new editor would take their keys away.
    if (name && this.#draft === this.editor.code) this.#draw();
    else this.#load();
  }

  /**
   * @param {string} game
   * @param {import("./starters.js").Language} language
   * @param {import("./starters.js").Starter} starter
   */
  open(game, language, starter) {
    [this.#topic, this.#starter] = [`${game} ${language}`, starter];
    this.#file = LANGUAGES[language].file;
    this.#isDuel = Boolean(gameCalled(game)?.is_duel);
    this.#load();
    const { given, wanted, idea } = kitOf(game);
    const entries = given.flatMap(([name, words]) => [
      el("dt", {}, el("code", {}, name)),
      el("dd", {}, words),
    ]);
    const rules = gameCalled(game)?.rules.map((rule) => el("p", {}, rule)) ?? [];
    fill(
      this.guide,
      el("p", {}, el("b", {}, "Press Run. Change a line, and run it again. "), idea),
      el("h3", {}, "What decide is given"),
      el("dl", "given", ...entries),
      el("h3", {}, "What it returns"),
      el("p", {}, wanted),
      el("details", {}, el("summary", {}, "The rules"), ...rules),
    );
  }

  /** @type {(code: string, result: string) => void} */
  keep = (code, result) => (this.#drafts.keep(this.#topic, code, result), this.#draw());

  get #draft() {
    return this.#drafts.work(this.#topic).draft ?? this.#starter.code;
  }

  /** The editor is a new one, so that undo cannot bring back another name's code. */
  #load() {
    this.#saved = this.#draft;
    const language = Object.values(LANGUAGES).find(({ file }) => file === this.#file);
    this.editor = new Editor(this.#saved, language ?? LANGUAGES.js, () => {
      this.#drafts.save(this.#topic, this.editor.code, this.#saved);
      this.#saved = this.editor.code;
      this.#draw();
    });
    fill(this.#place, this.editor.element);
    this.#draw();
  }

  /** @param {string} code */
  #bringBack(code) {
    const isKept = this.#drafts.work(this.#topic).versions.some((it) => it.code === this.#saved);
    if (!isKept && this.#saved !== this.#starter.code) this.keep(this.#saved, "");
    this.editor.code = code;
  }

  #download() {
    const href = URL.createObjectURL(new Blob([this.#starter.whole(this.editor.code)]));
    el("a", { href, download: this.#file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  #draw() {
    const { name, isStored } = this.#drafts;
    const where = name
      ? `Your code stays in this browser, under the name ${name}. Log in with that name to see it again, and download it to take it elsewhere.`
      : "Your code stays in this tab, until you take a name or press Run.";
    this.#where.className = isStored ? "soft" : "bad";
    refresh(this.#where, isStored ? where : "This browser is not keeping your code. Download it.");
    const { versions, knowsOfLanes } = this.#drafts.work(this.#topic);
    this.#ofLanes.hidden = knowsOfLanes || !this.#isDuel;
    const item = (/** @type {import("./drafts.js").Version} */ { code, time, result }) =>
      el(
        "li",
        "row spread small",
        el(
          "span",
          {},
          el("code", {}, versionOf(code)),
          ` ${moment(time)}. ${result || "Not run."}`,
        ),
        button("Bring back", () => this.#bringBack(code), {
          name: `Bring back ${versionOf(code)}`,
          isOff: code === this.#saved,
        }),
      );
    this.#history.hidden = versions.length === 0;
    redraw(this.#versions, ...versions.map(item));
  }
}
