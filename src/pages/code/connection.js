/** One connection of a bot, in the same protocol as any other bot's. */

/** The server refused something, or is gone. */
export class Trouble extends Error {}

/** @typedef {string[][]} Reply the words of each line, of which the last may be an ERR */

const FINAL_WORDS = ["OK", "ASK", "RESULT", "ERR"];

export class Connection {
  #socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  #opened = new Promise((done) => (this.#socket.onopen = done));
  /** @type {string[]} */
  #unsent = [];
  /** The reply that has yet to get its final line. @type {Reply} */
  #lines = [];
  /** @type {Reply[]} */
  #replies = [];
  #wake = () => {};
  /** @type {Trouble | undefined} */
  #ending;

  constructor() {
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      for (const line of data.split("\n")) this.#hear(line.trimEnd().split(" "));
      this.#wake();
    };
  }

  /** Requests that are made together go in one message. @param {string} request */
  send(request) {
    if (this.#unsent.push(request) > 1) return;
    this.#opened.then(() => this.#ending || this.#socket.send(this.#unsent.splice(0).join("\n")));
  }

  /** Waits for a reply, and gives all that have come. */
  async replies() {
    while (this.#replies.length === 0) {
      if (this.#ending) throw this.#ending;
      await new Promise((done) => (this.#wake = () => done(undefined)));
    }
    return this.#replies.splice(0);
  }

  /** Sends one request, whose refusal is trouble. @param {string} request */
  async demand(request) {
    this.send(request);
    const [lines] = await this.replies();
    const last = lines[lines.length - 1];
    if (last[0] === "ERR") throw new Trouble(last.slice(2).join(" "));
  }

  close(words = "The connection to the server was lost.") {
    this.#ending ??= new Trouble(words);
    this.#socket.close();
    this.#wake();
  }

  /** @param {string[]} words */
  #hear(words) {
    if (words[0] === "BYE") return this.close(words.slice(2).join(" "));
    if (words[0]) this.#lines.push(words);
    if (FINAL_WORDS.includes(words[0])) this.#replies.push(this.#lines.splice(0));
  }
}
