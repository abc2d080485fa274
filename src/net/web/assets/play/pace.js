/** Passes the server's messages on no faster than a person can follow them. */

/** @typedef {import("./messages.js").Message} Message */

/** The messages that wait for their turn. The others change nothing that is being watched. */
const PACED = ["match", "frame", "result", "table_round"];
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
    this.endPause();
    this.#draw();
  }

  /** For when the player has moved, and so has seen what is up. */
  endPause() {
    this.#dueAt = 0;
  }

  #advance() {
    clearTimeout(this.#timer);
    for (let message; (message = this.#waiting[0]); this.#waiting.shift()) {
      const wait = this.#dueAt - performance.now();
      if (wait > 0 && PACED.includes(message.type)) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        break;
      }
      this.#model.take(message);
      const { round, table, you } = this.#model;
      const clock = round?.match?.clock?.secs || (you.table && table.clock) || Infinity;
      const pause =
        message.type === "frame" ? message.pause : message.type === "result" && RESULT_PAUSE;
      if (pause)
        this.#dueAt = performance.now() + pause * Math.min(PAUSE_MS, 1000 * clock * CLOCK_SHARE);
    }
    this.#draw();
  }
}
