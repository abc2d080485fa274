/** Passes the server's lines on no faster than a person can follow them. */

/** @typedef {import("./session.js").Line} Line */

/** How long each kind of line stays up before the next is shown, in steps. @type {Record<string, number>} */
const STEPS = {
  MATCH: 1,
  ROLLED: 1,
  HELD: 1.5,
  HAND: 1,
  BID: 1,
  CALLED: 1.3,
  SHOWN: 3,
  LOST: 2,
  RESULT: 3,
};
/** The lines that wait for their turn. The others change nothing that is being watched. */
const PACED = [...Object.keys(STEPS), "ROUND", "FORFEIT"];
const STEP_MS = 650;
/** Where a clock runs, a step takes at most this share of it. */
const CLOCK_SHARE = 1 / 40;

export class Pace {
  /** @type {Line[]} */
  #lines = [];
  #timer = 0;
  #dueAt = 0;
  #model;
  #draw;

  /**
   * @param {import("./model.js").Model} model
   * @param {() => void} draw
   */
  constructor(model, draw) {
    this.#model = model;
    this.#draw = draw;
  }

  get isBehind() {
    return this.#lines.length > 0;
  }

  /** @param {Line[]} lines */
  add(lines) {
    this.#lines.push(...lines);
    this.#advance();
  }

  /** Shows all that waits, at once. @param {Line[]} lines */
  skip(lines = []) {
    clearTimeout(this.#timer);
    for (const line of [...this.#lines.splice(0), ...lines]) this.#model.take(line);
    this.#dueAt = 0;
    this.#draw();
  }

  /** The player has moved, so they have seen what is up. */
  hurry() {
    this.#dueAt = 0;
  }

  #advance() {
    clearTimeout(this.#timer);
    for (let line; (line = this.#lines[0]); this.#lines.shift()) {
      const [keyword, who, , total] = line.words;
      const wait = this.#dueAt - performance.now();
      if (wait > 0 && PACED.includes(keyword)) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        break;
      }
      this.#model.take(line);
      const { round, table, you } = this.#model;
      const clock = round?.match?.clock || (you.table && table.clock) || Infinity;
      const isOwnMove = keyword === "HELD" && who === "you";
      const steps = keyword === "ROLLED" && total === "0" ? 2 : isOwnMove ? 1 : STEPS[keyword];
      if (steps)
        this.#dueAt = performance.now() + steps * Math.min(STEP_MS, 1000 * clock * CLOCK_SHARE);
    }
    this.#draw();
  }
}
