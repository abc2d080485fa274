/** The page's session on the server, through any number of sockets and reloads. */

/**
 * @typedef {import("./messages.js").Message} Message
 * @typedef {{number: number, age: number, lines: string}} Batch
 * @typedef {object} Listener
 * @property {(isNew: boolean) => void} opened `isNew` unless the last session goes on
 * @property {(messages: Message[], isLive: boolean) => void} heard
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
  /** @type {((reply: Message[] | undefined) => void)[]} */
  #waiting = [];
  /** @type {Message[]} */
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
   * @returns {Promise<Message[] | undefined>}
   */
  async ask(request) {
    if (!this.isOpen) return undefined;
    this.#socket?.send(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** @param {{token?: string, replacedBy?: number, batches?: Batch[]}} data */
  #hear({ token, replacedBy, batches }) {
    if (replacedBy === this.#page) return this.#lose();
    if (replacedBy !== undefined) {
      sessionStorage.setItem(MOVED, "");
      this.stop();
      return this.#listener.closed("replaced");
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
    if (!batches) return this.#socket?.send("");
    if (token) {
      const isNew = token !== this.#token;
      [this.#token, this.isOpen] = [token, true];
      if (isNew) this.#seen = 0;
      sessionStorage.setItem(KEY, token);
      sessionStorage.removeItem(MOVED);
      this.#listener.opened(isNew);
    }
    this.#seen = batches[batches.length - 1]?.number ?? this.#seen;
    /** @type {Message[]} */
    const messages = batches.flatMap(({ age, lines }) =>
      lines.split("\n").map((line) => ({ ...JSON.parse(line), at: performance.now() - age })),
    );
    for (const message of token ? [] : messages) {
      if (message.type === "done") this.#waiting.shift()?.(this.#reply.splice(0));
      else if (this.#waiting.length > 0) this.#reply.push(message);
    }
    this.#listener.heard(messages, !token);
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
