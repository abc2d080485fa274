/** The page's session on the server, through any number of sockets and reloads. */

import { local, session } from "../shared/storage.js";

/**
 * @typedef {import("./messages.js").Message} Message
 * @typedef {{number: number, age: number, lines: string}} Batch
 * @typedef {object} Listener
 * @property {(last: "goes on" | "was lost" | "ended in a restart") => void} opened with the fate of the last session
 * @property {(lastWords: Message[]) => void} ended the session was closed while this page was away
 * @property {(messages: Message[], isLive: boolean) => void} heard
 * @property {(words: string) => void} refused the server has no room for a new session
 * @property {(why: "lost" | "replaced") => void} closed
 */

/** The server sends something every three seconds. */
const SILENCE_MS = 7_000;
const CONNECT_MS = 4_000;
const RETRY_MS = 700;
const KEY = "session";
/** Set while another tab has the session. */
const MOVED = "moved";
/** Set if the player has chosen to stay logged in when the tab closes. */
const STAYS = "stays";
/** Tells one run of the server from the next. */
const RUN = "run";
/** The close code that tells the server that the page is being closed or reloaded. */
const PAGE_HIDDEN = 4000;

export const hasSession = () => Boolean(session.get(KEY)) && !session.get(MOVED);

export class Session {
  /** @type {WebSocket | undefined} */
  #socket;
  #listener;
  #token = session.get(KEY) ?? local.get(KEY) ?? "";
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
    // Only one who chose to stay has left a token outside their tab.
    if (!session.get(KEY) && this.#token) session.set(STAYS, "yes");
    // By the time that Back revives a page, whoever it shows may have logged out.
    addEventListener("pagehide", () => {
      document.body.hidden = true;
      if (!this.#isStopped && this.stays) local.set(KEY, this.#token);
      this.#drop(PAGE_HIDDEN);
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    addEventListener("online", () => !this.#isStopped && this.connect());
  }

  connect() {
    this.#drop();
    this.#isStopped = false;
    if (local.get(KEY) === this.#token) local.remove(KEY);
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
    session.remove(KEY);
  }

  get stays() {
    return Boolean(session.get(STAYS));
  }

  set stays(stays) {
    session.set(STAYS, stays ? "yes" : "");
    if (this.isOpen) this.#socket?.send(Uint8Array.of(Number(stays)));
  }

  /** Tells the server that the page is still here. */
  beat() {
    if (this.isOpen) this.#socket?.send("");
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

  /** @param {{token?: string, run?: number, hasEnded?: boolean, refusal?: string, replacedBy?: number, batches?: Batch[]}} data */
  #hear({ token, run, hasEnded, refusal, replacedBy, batches }) {
    if (refusal) this.#listener.refused(refusal);
    if (refusal || replacedBy === this.#page) return this.#lose();
    if (replacedBy !== undefined) {
      session.set(MOVED, "yes");
      this.stop();
      return this.#listener.closed("replaced");
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
    if (!batches) return this.beat();
    /** @type {Message[]} */
    const messages = batches.flatMap(({ age, lines }) =>
      lines.split("\n").map((line) => ({ ...JSON.parse(line), at: performance.now() - age })),
    );
    if (hasEnded) return this.#listener.ended(messages);
    if (token) this.#open(token, String(run));
    this.#seen = batches[batches.length - 1]?.number ?? this.#seen;
    for (const message of token ? [] : messages) {
      if (message.type === "done") this.#waiting.shift()?.(this.#reply.splice(0));
      else if (this.#waiting.length > 0) this.#reply.push(message);
    }
    this.#listener.heard(messages, !token);
  }

  /**
   * @param {string} token
   * @param {string} run
   */
  #open(token, run) {
    const fate = run === session.get(RUN) ? "was lost" : "ended in a restart";
    const isNew = token !== this.#token;
    [this.#token, this.isOpen] = [token, true];
    if (isNew) this.#seen = 0;
    session.set(KEY, token);
    session.set(RUN, run);
    session.remove(MOVED);
    if (this.stays) this.stays = true;
    this.#listener.opened(isNew ? fate : "goes on");
  }

  #lose() {
    this.#drop();
    this.#timer = setTimeout(() => this.connect(), RETRY_MS);
    this.#listener.closed("lost");
  }

  #drop(code = 1000) {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (socket) socket.onopen = socket.onclose = socket.onmessage = null;
    socket?.close(code);
    [this.#socket, this.isOpen, this.#reply] = [undefined, false, []];
    for (const resolve of this.#waiting.splice(0)) resolve(undefined);
  }
}
