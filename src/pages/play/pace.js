/** Passes the server's messages on no faster than a person can follow them. */

/** @typedef {import("./messages.js").Message} Message */

/** The messages that wait for their turn. The others change nothing that is being watched. */
const PACED = ["match", "frame", "result", "table_round"];
/** These end a wait at a climax: the match is over, or its clock presses. */
const URGENT = ["result", "time_left"];
/** A pause of 1. */
const PAUSE_MS = 650;
const RESULT_PAUSE = 3;
/** Where a clock runs, a pause of 1 takes at most this share of it. */
const CLOCK_SHARE = 1 / 40;

export class Pace {
  /** @type {Message[]} */
  #waiting = [];
  #timer = 0;
  #dueAt = 0;
  /** A climax is up, and stays until the player goes on. */
  isHeld = false;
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
    return this.#waiting.length > 0;
  }

  /** @param {Message[]} messages */
  add(messages) {
    this.#waiting.push(...messages);
    this.#advance();
  }

  /** Shows all that waits, and these too, at once. @param {Message[]} messages */
  skip(messages = []) {
    clearTimeout(this.#timer);
    for (const message of [...this.#waiting.splice(0), ...messages]) this.#model.take(message);
    [this.#dueAt, this.isHeld] = [0, false];
    this.#draw();
  }

  /** Shows what waits at once, up to any climax. */
  skipAhead() {
    this.#advance(true);
  }

  goOn() {
    [this.#dueAt, this.isHeld] = [0, false];
    this.#advance();
  }

  /** For when the player has moved, and so has seen what is up. */
  endPause() {
    this.#dueAt = 0;
  }

  #advance(isHurried = false) {
    clearTimeout(this.#timer);
    for (let message; (message = this.#waiting[0]); this.#waiting.shift()) {
      const wait = this.#dueAt - performance.now();
      this.isHeld &&= !this.#waiting.some(({ type }) => URGENT.includes(type));
      if (this.isHeld && PACED.includes(message.type)) break;
      if (wait > 0 && !isHurried && PACED.includes(message.type)) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        break;
      }
      this.#model.take(message);
      const { round, table, you } = this.#model;
      // At a table, others would have to wait too.
      if (message.type === "frame") this.isHeld = Boolean(message.is_a_climax) && !you.table;
      const clock = round?.match?.clock?.secs || (you.table && table.clock) || Infinity;
      const pause =
        message.type === "frame" ? message.pause : message.type === "result" && RESULT_PAUSE;
      if (pause)
        this.#dueAt = performance.now() + pause * Math.min(PAUSE_MS, 1000 * clock * CLOCK_SHARE);
    }
    this.#draw();
  }
}
