/** One connection of a bot, in the same protocol as any other bot's. */

/** The server refused something, or is gone. */
export class Trouble extends Error {}

const FINAL_WORDS = ["OK", "ASK", "RESULT", "ERR"];

export class Connection {
  #socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  #opened = new Promise((done) => (this.#socket.onopen = done));
  /** @type {string[][]} */
  #lines = [];
  /** @type {{resolve: (lines: string[][]) => void, reject: (why: Trouble) => void} | undefined} */
  #asker;
  /** @type {Trouble | undefined} */
  #ending;

  constructor() {
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      for (const line of data.split("\n")) this.#hear(line.trimEnd().split(" "));
    };
  }

  /**
   * Gives the words of each line of the reply, which may end in ERR.
   * @param {string} request
   * @returns {Promise<string[][]>}
   */
  ask(request) {
    return new Promise((resolve, reject) => {
      if (this.#ending) return reject(this.#ending);
      this.#asker = { resolve, reject };
      this.#opened.then(() => this.#ending || this.#socket.send(request));
    });
  }

  /** As `ask`, but a refusal is trouble. @param {string} request */
  async demand(request) {
    const lines = await this.ask(request);
    const last = lines[lines.length - 1];
    if (last[0] === "ERR") throw new Trouble(last.slice(2).join(" "));
    return lines;
  }

  close(words = "The connection to the server was lost.") {
    this.#ending ??= new Trouble(words);
    this.#socket.close();
    this.#asker?.reject(this.#ending);
  }

  /** @param {string[]} words */
  #hear(words) {
    if (words[0] === "BYE") return this.close(words.slice(2).join(" "));
    if (words[0]) this.#lines.push(words);
    if (FINAL_WORDS.includes(words[0])) this.#asker?.resolve(this.#lines.splice(0));
  }
}
