/** Marks from one figure of the gradebook, and the downloads that go with them. */

import { button, labelled, offer } from "../shared/controls.js";
import { counted, el, fill, moment, title } from "../shared/dom.js";
import { download } from "../shared/download.js";
import { local } from "../shared/storage.js";
import { CODED_GAMES } from "../code/starters.js";
import { Status, Upload, card, noteList, row, table, today } from "./parts.js";

/**
 * @typedef {{line: number, words: string, perhaps: string | null}} Unmatched
 * @typedef {{headings: string[], unmatched: Unmatched[], summary: string, notes: string[]}} Filled
 * @typedef {{rows: {name: string, figure: string, mark: string}[], file: Filled | null, notes: string[]}} Preview
 * @typedef {{code: string, game: string, seats: number, unix_time: number | null}} PastTable
 */

/** These say which exam it was, or which season, and are no measure of anything. */
const NO_FIGURE = /_(time|version)$/;
/** The page offers the first of these that the gradebook has. */
const LIKELY_FIGURES = [/^liar_bot_exam$/, /_bot_wins$/];
/** A scale is tried once its typist has paused this long. */
const TYPING_MS = 500;
const NEW_HEADING = "Dicehall";
/** @type {Record<string, string>} */
const WORDS = { exam: "exam score", exam_skill: "exam skill", bot: "by bot", hand: "by hand" };

/** @param {string} figure is such as "liar_bot_exam" */
function inWords(figure) {
  const [game, kind, ...rest] = figure.split("_");
  const what = WORDS[rest.join("_")] ?? `${rest.join(" ")} ${WORDS[kind]}`;
  return `${title(game)}: ${what}`;
}

export class Marks {
  #office;
  /** By line, these are the file's rows that matched nobody, and whom the teacher has picked for each.
   * @type {Map<number, Unmatched & {name?: string}>} */
  #unmatched = new Map();
  /** This counts the previews, so that a slow one cannot replace a later one. */
  #previews = 0;
  /** These are the rows on the page, as JSON. */
  #shown = "";
  #source = el("select", { "aria-label": "From" });
  #figure = el("select", { "aria-label": "Figure" });
  #deadline = el("input", { type: "datetime-local" });
  #scale = el("input", { placeholder: "None" });
  #heading = el("select", { "aria-label": "Column" });
  #headingLabel = Object.assign(labelled("Column", this.#heading), { hidden: true });
  #upload = new Upload("Drop the school's file of marks here, or click to choose it.", () => {
    this.#unmatched.clear();
    fill(this.#heading);
    this.#preview();
  });
  #download = button("Download the marks", () => this.#saveMarks(), {
    style: "primary",
    isOff: true,
  });
  #status = new Status();
  #rows = el("div", "stack");
  #ofFile = el("div", "stack");
  #game = el("select", { "aria-label": "Game" });
  #tables = el("div", "stack");
  #ofDownloads = new Status();
  element = el(
    "div",
    "halves",
    card(
      "Marks",
      el("div", "fields", labelled("From", this.#source), labelled("Figure", this.#figure)),
      el(
        "div",
        "fields",
        labelled("Deadline for exams (optional)", this.#deadline),
        labelled("Scale (optional)", this.#scale),
      ),
      el(
        "small",
        "soft",
        "The scale 34=8, 67=20 gives the mark 8 for a figure of 34 or less, and 20 for 67 or more. Between them it rises evenly.",
      ),
      this.#status.element,
      this.#rows,
    ),
    el(
      "div",
      "stack",
      card(
        "The school's file",
        this.#upload.element,
        this.#headingLabel,
        this.#ofFile,
        el("div", "row", this.#download),
      ),
      card(
        "Downloads",
        el(
          "div",
          "fields",
          labelled("Everybody's code for", this.#game),
          button("As handed in", () => this.#saveCode(false)),
          button("As last saved", () => this.#saveCode(true)),
        ),
        this.#ofDownloads.element,
        this.#tables,
      ),
    ),
  );

  /** @param {import("./office.js").Office} office */
  constructor(office) {
    this.#office = office;
    this.#source.onchange = () => this.load();
    this.#figure.onchange = () => this.#chooseFigure();
    this.#scale.oninput = () => {
      local.set(this.#scaleKey, this.#scale.value);
      const own = this.#begin();
      setTimeout(() => own === this.#previews && this.#preview(), TYPING_MS);
    };
    this.#deadline.onchange = this.#heading.onchange = () => this.#preview();
    offer(
      this.#game,
      CODED_GAMES.map(({ word }) => [word, title(word)]),
    );
  }

  /** Each figure has a scale of its own, since one for a score would be wrong for a skill. */
  get #scaleKey() {
    return `scale ${this.#figure.value}`;
  }

  /** @returns {import("./office.js").Query} */
  get #period() {
    const { table, season } = Object.fromEntries(new URLSearchParams(this.#source.value));
    if (!table && this.#deadline.validity.badInput)
      throw new Error("Give the deadline both a date and a time.");
    const deadline = !table && this.#deadline.value;
    return { table, season, before: deadline ? new Date(deadline).toISOString() : "" };
  }

  get #query() {
    const picked = [...this.#unmatched.values()].filter(({ name }) => name);
    return {
      ...this.#period,
      ...this.#upload.query,
      mark: this.#figure.value,
      scale: this.#scale.value.trim(),
      as: this.#heading.value || NEW_HEADING,
      same: picked.map(({ line, name }) => `${line}=${name}`),
    };
  }

  /** Fetches the seasons, tables and figures afresh. */
  async load() {
    const own = this.#begin();
    try {
      /** @type {{seasons: string[], tables: PastTable[]}} */
      const { seasons, tables } = await this.#office.ask("sources");
      offer(
        this.#source,
        [
          ...seasons.map((season) => [
            String(new URLSearchParams({ season })),
            `Season: ${season}`,
          ]),
          ...tables.map(({ code, game }) => [`table=${code}`, `Table ${code}: ${title(game)}`]),
        ],
        this.#source.value,
      );
      this.#deadline.disabled = Boolean(this.#period.table);
      this.#drawTables(tables);
      /** @type {{figures: string[]}} */
      const { figures } = await this.#office.ask("marks", this.#period);
      if (own !== this.#previews) return;
      const all = figures.filter((it) => !NO_FIGURE.test(it));
      all.sort((a, b) => Number(b.includes("_exam")) - Number(a.includes("_exam")));
      const likely = LIKELY_FIGURES.flatMap((pattern) => all.filter((it) => pattern.test(it)));
      offer(
        this.#figure,
        all.map((figure) => [figure, inWords(figure)]),
        this.#figure.value,
        ...likely,
      );
      this.#chooseFigure();
    } catch (why) {
      this.#status.complain(why);
    }
  }

  #chooseFigure() {
    this.#scale.value = local.get(this.#scaleKey) ?? "";
    this.#preview();
  }

  /** Nothing can be downloaded until it has been shown. */
  #begin() {
    this.#download.disabled = true;
    this.#status.say("");
    return ++this.#previews;
  }

  async #preview() {
    const own = this.#begin();
    try {
      /** @type {Preview} */
      const preview = await this.#office.ask("marks", this.#query, this.#upload.contents);
      if (own === this.#previews) this.#draw(preview);
    } catch (why) {
      if (own !== this.#previews) return;
      this.#status.complain(why);
      fill(this.#rows);
    }
  }

  /** @param {Preview} preview */
  #draw({ rows, file, notes }) {
    this.#shown = JSON.stringify(rows);
    const without = rows.filter(({ mark }) => !mark);
    const names = without.map(({ name }) => name).join(", ");
    const marked = rows
      .filter(({ mark }) => mark)
      .map(({ name, figure, mark }) => row(name, figure, mark));
    fill(
      this.#rows,
      without.length > 0 &&
        el("p", "doubt", el("b", {}, `No mark for ${counted(without.length, "student")}: `), names),
      marked.length > 0 &&
        table("Each student's mark", ["Student", inWords(this.#figure.value), "Mark"], marked),
      noteList(notes),
    );
    this.#download.disabled = false;
    this.#headingLabel.hidden = !file;
    if (!file)
      return void fill(
        this.#ofFile,
        el("small", "soft", "Without one, you get a plain list of the marks."),
      );
    const added = file.headings.includes(NEW_HEADING)
      ? []
      : [[NEW_HEADING, `A new column, ${NEW_HEADING}`]];
    offer(
      this.#heading,
      [...added, ...file.headings.map((it) => [it, it])],
      this.#heading.value,
      NEW_HEADING,
    );
    const settled = [...this.#unmatched.values()].filter(({ name }) => name);
    const open = [...file.unmatched, ...settled].sort((a, b) => a.line - b.line);
    this.#unmatched = new Map(open.map((it) => [it.line, it]));
    const students = rows.map(({ name }) => name);
    fill(
      this.#ofFile,
      el("p", { role: "status" }, el("b", {}, file.summary)),
      ...[...this.#unmatched.values()].map((it) => this.#question(it, students)),
      noteList(file.notes),
    );
  }

  /** @type {(row: Unmatched & {name?: string}, students: string[]) => HTMLElement} */
  #question(unmatched, students) {
    const { line, words, perhaps, name } = unmatched;
    const select = el("select", { "aria-label": `Line ${line} is` });
    const names = [...new Set([...(perhaps ? [perhaps] : []), ...students])];
    offer(
      select,
      [["", "Leave this row as it is"], ...names.map((it) => [it, `It is ${it}`])],
      name,
    );
    select.onchange = () => ((unmatched.name = select.value), this.#preview());
    return el("div", "doubt stack small", name ? `Line ${line} is settled.` : words, select);
  }

  /** @param {PastTable[]} tables */
  #drawTables(tables) {
    const save = (/** @type {string} */ table) =>
      this.#save(this.#ofDownloads, `table-${table}.csv`, () =>
        this.#office.fetchFile("table", { table }),
      );
    const items = tables.map(({ code, game, seats, unix_time }) =>
      el(
        "div",
        "row spread small",
        `Table ${code}: ${title(game)}, ${counted(seats, "seat")}${unix_time ? `, ${moment(unix_time)}` : ""}`,
        button("Results", () => save(code), { name: `Results of ${code}` }),
      ),
    );
    fill(
      this.#tables,
      ...items,
      items.length === 0 && el("small", "soft", "A table's results are here once it is over."),
    );
  }

  #saveMarks() {
    const name = `marks-${this.#upload.query.file || `${today()}.csv`}`;
    this.#save(this.#status, name, async () => {
      /** @type {Preview} */
      const latest = await this.#office.ask("marks", this.#query, this.#upload.contents);
      if (JSON.stringify(latest.rows) === this.#shown)
        return this.#office.fetchFile("marks-file", this.#query, this.#upload.contents);
      this.#draw(latest);
      throw new Error("The marks have changed since they were shown. Check them, and press again.");
    });
  }

  /** @param {boolean} wantsDrafts */
  #saveCode(wantsDrafts) {
    const game = this.#game.value;
    const name = `${game}-${wantsDrafts ? "drafts" : "handed-in"}-${today()}.zip`;
    this.#save(this.#ofDownloads, name, () => {
      const { season, before } = this.#period;
      return this.#office.fetchFile(
        "code",
        wantsDrafts ? { game, drafts: "" } : { game, season, before },
      );
    });
  }

  /** @type {(status: Status, name: string, fetchFile: () => Promise<Blob>) => void} */
  #save(status, name, fetchFile) {
    status.attempt(async () => {
      download(name, await fetchFile());
      return `Downloaded ${name}.`;
    });
  }
}
