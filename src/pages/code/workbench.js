/** The code that is being edited, with its earlier versions and its file. */

import { starters } from "../server/starters.js";
import { button, redraw } from "../shared/controls.js";
import { el, fill, moment, refresh } from "../shared/dom.js";
import { download } from "../shared/download.js";
import { gameCalled } from "../shared/games.js";
import { changesBetween } from "./changes.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { fileOf, readFile } from "./files.js";
import { hasLeftovers, takeLeftovers } from "./leftovers.js";
import { keyOf } from "./outbox.js";
import { nameIn, versionOf, withName } from "./starters.js";
import { handedIn, savedStatus } from "./status.js";

/**
 * @typedef {import("./starters.js").Language} Language
 * @typedef {object} Page
 * @property {(game: string, language: Language) => void} choose throws if that cannot be shown
 * @property {() => void} offerName
 */

const KEYS = "Ctrl+Enter runs it. Tab indents; to leave the box, press Esc and then Tab.";
const LEFTOVERS =
  "This browser has code that was written under your name before the server kept any.";
const OF_LANES =
  "Since you wrote that code, many matches are played at once, and they all share its variables. " +
  "Keep what belongs to one hand of Liar's dice in hand.notes, or set At once to 1.";

/** @type {(words: string, ...buttons: HTMLElement[]) => HTMLElement} */
const note = (words, ...buttons) =>
  el(
    "div",
    { class: "card row spread", role: "note" },
    el("p", {}, words),
    el("div", "row small", ...buttons),
  );

export class Workbench {
  #page;
  #game = "";
  /** @type {Language} */
  #language = "js";
  /** The editor holds code of this locked name, or of the tab if it is empty. */
  #owner = "";
  /** The page is logged in with this name, which may be open. */
  #author = "";
  /** The next edit is made from this code. */
  #before = "";
  /** This says what came of the last thing that was asked for, until it is dismissed. */
  #news = "";
  #place = el("div");
  #notes = el("div", { class: "stack", "aria-live": "polite" });
  #picker = el("input", { type: "file", hidden: "", "aria-label": "File to open" });
  #tools = el(
    "div",
    "row small",
    button("What changed?", () => this.#showChanges(), { isStep: true }),
    button("Name this version", () => this.#name(), { isStep: true }),
    button("Download", () => this.#download(), { isStep: true }),
    button("Open", () => this.#picker.click(), { isStep: true }),
    button("Start again", () => this.#bringBack(this.#starter), { isStep: true }),
    el("a", { href: "/bots", class: "link" }, "Run it on your own machine"),
    this.#picker,
  );
  #changes = el("section", { class: "card stack", "aria-label": "Changes", hidden: "" });
  #versions = el("ol", { class: "stack", "aria-label": "Earlier versions" });
  #history = el("details", {}, el("summary", {}, "Earlier versions"), this.#versions);
  drafts;
  editor = new Editor("", "js", () => {});
  status = el("div", "saved row small");
  exam = el("section", { class: "card stack", "aria-label": "Handed in" });
  element = el(
    "div",
    "stack",
    this.#notes,
    this.#place,
    el("small", { class: "soft", id: "editor-keys" }, KEYS),
    this.#tools,
    this.#changes,
    this.#history,
  );

  /**
   * @param {import("./pass.js").Pass} pass
   * @param {Page} page
   */
  constructor(pass, page) {
    this.#page = page;
    this.drafts = new Drafts(pass, () => this.#follow());
    this.#picker.onchange = () => this.#attempt(() => this.#openFile());
  }

  /** @type {(name: string, isLocked: boolean) => void} */
  becomes(name, isLocked) {
    if (name !== this.#author) [this.#author, this.#news] = [name, ""];
    this.drafts.becomes(isLocked ? name : "");
    this.#follow();
  }

  /** @type {(game: string, language: Language) => void} */
  open(game, language) {
    [this.#game, this.#language] = [game, language];
    this.#load();
  }

  /** @type {(code: string, result: string) => void} */
  keep = (code, result) => this.drafts.keep(this.#topic, code, result, code === this.editor.code);

  get #topic() {
    return `${this.#game}/${this.#language}`;
  }

  get #starter() {
    return starters[this.#language][this.#game].code;
  }

  get #draft() {
    return this.drafts.draft(this.#topic) ?? this.#starter;
  }

  /** Shows the draft instead, if the editor's code is another owner's or has been edited elsewhere. */
  #follow() {
    const [{ drafts }, topic, code] = [this, this.#topic, this.#before];
    const isListed = drafts.texts(topic).some(({ label }) => label === versionOf(code));
    const isNewOwner = drafts.name !== this.#owner;
    this.#owner = drafts.name;
    if (isNewOwner || (!isListed && (drafts.unseen(topic) || !drafts.name))) {
      drafts.markSeen(topic);
      // A login may end while somebody types, and a new editor would take their keys away.
      if (this.#draft !== code || (isNewOwner && !drafts.name)) return this.#load();
    } else if (!isListed && code !== this.#starter) {
      // Another device has deleted it, and what this one shows must stay saved.
      return drafts.keep(topic, code, "", false);
    }
    this.#draw();
  }

  /** The editor is a new one, so that undo cannot bring back another name's code. */
  #load() {
    this.#before = this.#draft;
    this.drafts.markSeen(this.#topic);
    this.editor = new Editor(this.#before, this.#language, () => {
      const before = this.#before;
      [this.#before, this.#changes.hidden] = [this.editor.code, true];
      this.drafts.edit(this.#topic, this.#before, before);
    });
    fill(this.#changes).hidden = true;
    fill(this.#place, this.editor.element);
    this.#draw();
  }

  /** @param {string} code */
  #bringBack(code) {
    if (this.#before !== this.#starter) this.keep(this.#before, "");
    this.editor.code = code;
  }

  /** @param {string} label */
  #bringBackVersion(label) {
    const editor = this.editor;
    return this.#attempt(async () => {
      const code = await this.drafts.code(keyOf({ topic: this.#topic, label }));
      if (code !== undefined && editor === this.editor) this.#bringBack(code);
    });
  }

  #name() {
    const { code } = this.editor;
    const name = prompt(
      "A word or two for this version. Like any edit, naming it clears what it has learnt.",
      nameIn(code),
    );
    if (name === null) return;
    return this.#attempt(async () => {
      const named = withName(code, name.trim(), this.#language);
      if (name.trim() && !versionOf(named).includes("."))
        throw new Error("A version's name needs digits, or letters from A to Z.");
      this.editor.code = named;
    });
  }

  /** @param {string} [wanted] is by default the last other version that was run, or else the starter */
  #showChanges(wanted) {
    const [editor, topic] = [this.editor, this.#topic];
    const others = this.drafts
      .texts(topic)
      .filter((it) => it.result && it.label !== versionOf(editor.code));
    const label = wanted ?? others[0]?.label;
    return this.#attempt(async () => {
      const old = label ? await this.drafts.code(keyOf({ topic, label })) : this.#starter;
      if (old === undefined || editor !== this.editor) return;
      const heading = el("h3", {}, `Changes since ${label ? `version ${label}` : "the starter"}`);
      const close = button("Close", () => (this.#changes.hidden = true));
      fill(
        this.#changes,
        el("div", "row spread small", heading, close),
        changesBetween(old, editor.code),
      ).hidden = false;
      this.#changes.scrollIntoView({ block: "nearest" });
    });
  }

  #download() {
    const { name, text } = fileOf(this.#author, this.#game, this.#language, this.editor.code);
    download(name, text);
  }

  async #openFile() {
    const [file] = this.#picker.files ?? [];
    // Otherwise the same file could not be opened twice.
    this.#picker.value = "";
    if (!file) return;
    const { code, language, game = this.#game, isWhole } = await readFile(file);
    this.#page.choose(game, language);
    const kept = [code, this.#starter].includes(this.#before)
      ? ""
      : "What the editor held is under Earlier versions.";
    this.#bringBack(code);
    this.#news = `Opened ${isWhole ? "" : "your own part of "}${file.name}. ${kept}`;
  }

  /** @param {() => Promise<void>} work */
  async #attempt(work) {
    this.#news = "";
    await work().catch((why) => (this.#news = why.message));
    this.#draw();
  }

  #draw() {
    const { drafts } = this;
    const label = versionOf(this.#before);
    const { words, style } = savedStatus(drafts);
    redraw(
      this.status,
      el("span", style === "bad" ? { class: style, role: "alert" } : style, words),
      !drafts.name &&
        !drafts.isLoading &&
        button("Keep it", this.#page.offerName, { isStep: true }),
    );
    // Until a name's code has come, the starter would look like its loss.
    this.element.hidden = drafts.isLoading && this.#before === this.#starter;
    this.exam.hidden = !drafts.name || !gameCalled(this.#game)?.is_duel;
    refresh(this.exam, ...handedIn(drafts, this.#game, label));
    redraw(this.#notes, ...this.#currentNotes());
    this.#notes.hidden = !this.#notes.firstChild;
    const texts = drafts
      .texts(this.#topic)
      .filter((it) => it.result !== null || it.label !== label);
    this.#history.hidden = texts.length === 0;
    redraw(this.#versions, ...texts.map((text) => this.#row(text, text.label === label)));
  }

  #currentNotes() {
    const [{ drafts }, topic] = [this, this.#topic];
    const [unseen, setAside] = [drafts.unseen(topic), drafts.setAside.get(topic)];
    const settle = () => (drafts.markSeen(topic), drafts.setAside.delete(topic), this.#draw());
    /** @type {(words: string, label: string) => HTMLElement} */
    const choice = (words, label) =>
      note(
        words,
        button("Show that one", () => (settle(), this.#bringBackVersion(label))),
        button("Stay with this one", () => (settle(), this.keep(this.#before, ""))),
      );
    const adopt = () => {
      drafts.adopt(takeLeftovers(drafts.name));
      this.#news = OF_LANES;
      this.#load();
    };
    const dismiss = button("Got it", () => this.#attempt(async () => {}));
    return [
      this.#news && note(this.#news, dismiss),
      setAside
        ? choice("This is your saved code. What this browser had is kept beside it.", setAside)
        : unseen &&
          choice("Another tab or device has changed this code. Both are kept.", unseen.label),
      hasLeftovers(this.#author) &&
        (drafts.name
          ? note(LEFTOVERS, button("Keep it with my name", adopt))
          : !drafts.isLoading && note(`${LEFTOVERS} You get it once the name is locked.`)),
    ];
  }

  /** @type {(text: import("./outbox.js").Text, isShown: boolean) => HTMLElement} */
  #row(text, isShown) {
    const { label, time, result, isHandedIn } = text;
    const remove = () =>
      confirm(`Delete version ${label} for good?`) &&
      this.#attempt(() => this.drafts.remove(keyOf(text)));
    const words = ` ${moment(time)}. ${result || "Not run."}${isHandedIn ? " Handed in." : ""}`;
    return el(
      "li",
      "row spread small",
      el("span", {}, el("code", {}, label), words),
      el(
        "span",
        "row",
        button("Compare", () => this.#showChanges(label), {
          name: `Compare ${label}`,
          isOff: isShown,
        }),
        button("Bring back", () => this.#bringBackVersion(label), {
          name: `Bring back ${label}`,
          isOff: isShown,
        }),
        button("Delete", remove, { name: `Delete ${label}`, isOff: isShown || isHandedIn }),
      ),
    );
  }
}
