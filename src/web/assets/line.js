/** The line protocol over the WebSocket: one request, one reply. */

/**
 * The words of each line. `last` is the final line, which is also the last of `lines`.
 * @typedef {{lines: string[][], last: string[]}} Reply
 */

const FINAL = ["OK", "ASK", "RESULT", "ERR", "BYE"];

export class Line {
  #socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws?kind=human`);
  #opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
  /** @type {((reply: Reply) => void)[]} */
  #waiting = [];
  /** @type {string[][]} */
  #lines = [];

  /**
   * @param {(bye: string[] | undefined) => void} onClose gets the words of the BYE line, if one came
   * @param {(words: string) => void} onNotice gets what the host says
   */
  constructor(onClose, onNotice) {
    /** @type {string[] | undefined} */
    let bye;
    this.#socket.onclose = () => onClose(bye);
    this.#socket.onmessage = ({ data }) => {
      for (const line of String(data).split(/\r?\n/).filter(Boolean)) {
        const last = line.split(" ");
        if (last[0] === "NOTICE") onNotice(last.slice(1).join(" "));
        else this.#lines.push(last);
        if (last[0] === "BYE") bye = last;
        else if (FINAL.includes(last[0]))
          this.#waiting.shift()?.({ lines: this.#lines.splice(0), last });
      }
    };
  }

  /**
   * If the connection is lost first, the reply never comes.
   * @param {string} request
   * @returns {Promise<Reply>}
   */
  async ask(request) {
    await this.#opened;
    this.#socket.send(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Hangs up, without a call to `onClose`. The server takes it as leaving. */
  close() {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
