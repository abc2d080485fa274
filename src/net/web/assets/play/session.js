/** The page's session on the server, through any number of sockets and reloads. */

/**
 * A line from the server, as words. `at` is when it was said, by this page's clock.
 * @typedef {{words: string[], at: number}} Line
 * @typedef {{number: number, age: number, lines: string}} Message
 * @typedef {object} Listener
 * @property {(isNew: boolean) => void} opened `isNew` unless the last session goes on
 * @property {(lines: Line[], isLive: boolean) => void} heard
 * @property {(why: "lost" | "replaced") => void} closed
 */

/** The server sends something every three seconds. */
const SILENCE_MS = 7_000;
const CONNECT_MS = 4_000;
const RETRY_MS = 700;
const KEY = "session";
/** Set while another tab has the session. */
const MOVED = "moved";

export const hasSession = () => KEY in sessionStorage && !(MOVED in sessionStorage);

export class Session {
  /** @type {WebSocket | undefined} */
  #socket;
  #listener;
  #token = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "";
  #seen = 0;
  /** Tells this page's own late socket from another tab's. */
  #page = Math.floor(Math.random() * 2 ** 32);
  #timer = 0;
  #isStopped = false;
  /** @type {((reply: string[][] | undefined) => void)[]} */
  #waiting = [];
  /** @type {string[][]} */
  #reply = [];
  isOpen = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    // A tab that closes leaves its token for the next, which would otherwise find its name in use.
    addEventListener("pagehide", () => {
      if (!this.#isStopped) localStorage.setItem(KEY, this.#token);
      this.#drop();
    });
    // A page that Back has revived may remember somebody who has logged out since.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    addEventListener("online", () => !this.#isStopped && this.connect());
  }

  connect() {
    this.#drop();
    this.#isStopped = false;
    if (localStorage.getItem(KEY) === this.#token) localStorage.removeItem(KEY);
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws?kind=page`);
    socket.onopen = () => socket.send(`${this.#token} ${this.#seen} ${this.#page}`);
    socket.onclose = () => this.#lose();
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    this.#socket = socket;
    this.#timer = setTimeout(() => this.#lose(), CONNECT_MS);
  }

  /** Lets go of the socket, and stays away until `connect`. */
  stop() {
    this.#isStopped = true;
    this.#drop();
  }

  /** Stops, and forgets a session that the server has ended. */
  forget() {
    this.stop();
    this.#token = "";
    sessionStorage.removeItem(KEY);
  }

  /**
   * A request is never sent twice. If the socket is lost first there is no reply, and what the
   * server says on the next one shows whether it arrived.
   * @param {string} request
   * @returns {Promise<string[][] | undefined>}
   */
  async ask(request) {
    if (!this.isOpen) return undefined;
    this.#socket?.send(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** @param {{token?: string, replacedBy?: number, messages?: Message[]}} message */
  #hear({ token, replacedBy, messages }) {
    if (replacedBy === this.#page) return this.#lose();
    if (replacedBy !== undefined) {
      sessionStorage.setItem(MOVED, "");
      this.stop();
      return this.#listener.closed("replaced");
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
    if (!messages) return this.#socket?.send("");
    if (token) {
      const isNew = token !== this.#token;
      [this.#token, this.isOpen] = [token, true];
      if (isNew) this.#seen = 0;
      sessionStorage.setItem(KEY, token);
      sessionStorage.removeItem(MOVED);
      this.#listener.opened(isNew);
    }
    this.#seen = messages.at(-1)?.number ?? this.#seen;
    const lines = messages.flatMap(({ age, lines }) =>
      lines.split("\n").map((line) => ({ words: line.split(" "), at: performance.now() - age })),
    );
    for (const { words } of token ? [] : lines) {
      if (words[0] === "DONE") this.#waiting.shift()?.(this.#reply.splice(0));
      else if (this.#waiting.length > 0) this.#reply.push(words);
    }
    this.#listener.heard(lines, !token);
  }

  #lose() {
    this.#drop();
    this.#timer = setTimeout(() => this.connect(), RETRY_MS);
    this.#listener.closed("lost");
  }

  #drop() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (socket) socket.onopen = socket.onclose = socket.onmessage = null;
    socket?.close();
    [this.#socket, this.isOpen, this.#reply] = [undefined, false, []];
    for (const resolve of this.#waiting.splice(0)) resolve(undefined);
  }
}
