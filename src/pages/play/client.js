/** Sends the player's requests, and keeps the model in step with the server. It draws nothing. */

import { pause } from "../shared/api.js";
import { session } from "../shared/storage.js";
import { lastOf } from "./messages.js";
import { Model } from "./model.js";
import { Pace } from "./pace.js";
import { refusal } from "./refusals.js";
import { Session } from "./session.js";

/** @typedef {import("./messages.js").Message} Message */

/**
 * What this tab keeps through a reload, for as long as its session lasts. The page keeps no secret,
 * here or in memory, and never logs in by itself: all that it holds is the session's token.
 */
const KEPT = {
  /** The name that the server last said it held. */
  name: "",
  /**
   * An open name that the page made up for a visitor, who may take one of their own in its place.
   */
  madeUpName: "",
  /** The offer to lock a new name has been turned down. */
  leavesOpen: false,
  /** What would be lost with the session, by the last state. */
  doing: "lobby",
  hosted: "",
  /** What became of the last session, until it is dismissed or something new begins. */
  loss: "",
  /** The keys of notices. */
  dismissed: /** @type {string[]} */ ([]),
  isPractice: false,
  hasCoach: false,
  /** The last stake, and the faces picked in the last round. */
  stake: "10",
  picked: /** @type {string[]} */ ([]),
};

/** Under this key the tab keeps the code of somebody who has no locked name, until they log out. */
export const TAB_CODE = "tab code";

/** @type {Record<string, string>} */
const GOODBYES = {
  idle: "You were away for too long, so the server let you go.",
  away: "This page was away for too long, so the server let you go.",
  shutdown: "The server was stopped.",
  storage: "The server could not store your last result, so it may not have counted.",
};

const DROPPED = "A round that was open counts for nothing.";

/** How often a page that waits for an opponent says that it is still here. */
const WAITING_BEAT_MS = 500;
const OPENING_MS = 4_000;
/** A reply that takes longer than this would make the page seem dead. */
const SLOW_MS = 800;

/** The key under which a message's notice is dismissed. @param {Message} message */
const noticeKey = (message) =>
  message.type === "notice" ? message.words : message.type.replace(/^removed$/, "ending");

export class Client {
  model = new Model();
  /** @type {typeof KEPT} */
  kept = { ...KEPT, ...JSON.parse(session.get("play") ?? "{}") };
  /** The last refusal, and the part of the page that it belongs beside. */
  error = { part: "", words: "", code: "" };
  /** Why the page will not connect again by itself, if it will not. */
  halt = "";
  /** Why the server gave no session at the last try, if it said. */
  refusal = "";
  /** Whether the server has said who is playing. Until then the page shows nobody's things. */
  hasLoaded = false;
  /** A request has waited for its reply long enough to say so. */
  isSlow = false;
  #pending = 0;
  #draw;
  #pace;
  #isShown;
  #session = new Session({
    opened: (last) => this.#opened(last),
    ended: (lastWords) => this.#ended(lastWords),
    heard: (messages, isLive) => this.#heard(messages, isLive),
    // Only a page whose token is unknown is refused, so any session that it had is over.
    refused: (words) => {
      this.refusal = words;
      this.#endSession("The server no longer has your session.", "");
    },
    closed: (why) => {
      if (why === "replaced") this.hasLoaded = false;
      this.#closed(why === "replaced" ? "This game has moved to another tab." : "");
    },
  });

  /**
   * @param {() => void} draw
   * @param {boolean} isShown the game itself is on the screen, and not only its notices
   */
  constructor(draw, isShown) {
    this.#isShown = isShown;
    this.#draw = () => {
      session.set("play", JSON.stringify(this.kept));
      draw();
    };
    this.#pace = new Pace(this.model, this.#draw);
    setInterval(
      () => isShown && this.kept.doing === "waiting" && this.#session.beat(),
      WAITING_BEAT_MS,
    );
  }

  /** Whether the player is in no round by the newest state. The model may be a moment behind. */
  get isFree() {
    return this.kept.doing === "lobby";
  }

  get stays() {
    return this.#session.stays;
  }

  set stays(stays) {
    this.#session.stays = stays;
  }

  connect() {
    this.halt = "";
    this.#session.connect();
  }

  /** Whether what is on the page is all that the server has said, and all that it has been asked. */
  get isReady() {
    return this.#session.isOpen && this.#pending === 0 && !this.#pace.isBehind;
  }

  get isOpen() {
    return this.#session.isOpen;
  }

  /** Waits a moment for a session, and says whether there is one. */
  async whenOpen() {
    if (this.halt) this.connect();
    for (let waited = 0; !this.isReady && waited < OPENING_MS; waited += 50) await pause(50);
    return this.isReady;
  }

  get isBehind() {
    return this.#pace.isBehind;
  }

  get isHeld() {
    return this.#pace.isHeld;
  }

  skip() {
    this.#pace.skip();
  }

  skipAhead() {
    this.#pace.skipAhead();
  }

  goOn() {
    this.#pace.goOn();
  }

  /** @param {Partial<typeof KEPT>} changes */
  keep(changes = {}) {
    Object.assign(this.kept, changes);
    this.#draw();
  }

  /**
   * @param {string} part
   * @param {string} words
   */
  complain(part, words, code = "") {
    this.error = { part, words, code };
    this.#draw();
  }

  /**
   * Says whether it was accepted. A refusal is shown beside `part`.
   * @param {string} part
   * @param {string} request
   */
  async send(part, request) {
    this.#pending += 1;
    this.#pace.endPause();
    this.complain("", "");
    const timer = setTimeout(() => ((this.isSlow = true), this.#draw()), SLOW_MS);
    const reply = await this.#session.ask(request);
    clearTimeout(timer);
    this.isSlow = false;
    const hasQuit = request === "quit" && !reply;
    const words = this.halt || hasQuit ? "" : refusal(request, reply);
    this.#pending -= 1;
    this.complain(part, words, lastOf(reply, "refused")?.code);
    return reply !== undefined && !words;
  }

  /** Asks for something that changes nothing. @param {string} request */
  async look(request) {
    return (await this.#session.ask(request)) ?? [];
  }

  /**
   * @param {string} name
   * @param {string} secret
   */
  async logIn(name, secret) {
    if (this.halt) await this.whenOpen();
    return this.send("account", `name ${name} ${secret}`);
  }

  /**
   * @param {string} secret
   * @param {string} present empty for a name that is open
   */
  lock(secret, present) {
    return this.send("account", `secret ${secret} ${present}`);
  }

  logOut() {
    return this.send("account", "quit");
  }

  /** Gives up a seat at a table that is over. */
  async toLobby() {
    return !this.model.you.table || this.send("stage", "leave");
  }

  /** @param {string} request */
  async play(request, part = "stage") {
    if (!this.isReady || !(await this.toLobby())) return false;
    this.keep({ picked: [] });
    return this.send(part, request);
  }

  /** @param {string} answer */
  answer(answer) {
    if (!this.isReady) return;
    this.model.round?.advice.splice(0);
    this.send("stage", answer);
  }

  /** @param {"goes on" | "was lost" | "ended in a restart"} last */
  #opened(last) {
    [this.error, this.refusal] = [{ part: "", words: "", code: "" }, ""];
    if (last === "goes on") return;
    if (last === "was lost")
      this.#endSession(GOODBYES.away, "Any open round was settled as if you had left.");
    else this.#endSession("The server was restarted.", DROPPED);
  }

  /**
   * @param {Message[]} messages
   * @param {boolean} isLive
   */
  #heard(messages, isLive) {
    if (lastOf(messages, "bye")) return this.#ended(messages);
    const state = lastOf(messages, "state");
    if (state) {
      const { name, is_locked, doing, hosted } = state;
      if (doing !== "lobby" || hosted || (name && !this.kept.name)) this.kept.loss = "";
      Object.assign(this.kept, { name: name ?? "", doing, hosted: hosted ?? "" });
      if (is_locked || (name && name !== this.kept.madeUpName)) this.kept.madeUpName = "";
    }
    this.hasLoaded = true;
    // The same words, said anew, are a new notice.
    const said = isLive ? messages.map(noticeKey) : [];
    this.kept.dismissed = this.kept.dismissed.filter((it) => !said.includes(it));
    if (isLive) return this.#pace.add(messages);
    this.#pace.skip(messages);
    // Whoever has missed the clock for want of a network is back now.
    if (this.model.you.doing === "away" && this.#isShown) this.send("stage", "again");
  }

  /** The server has closed the session. @param {Message[]} lastWords */
  #ended(lastWords) {
    const { reason = "away", words = "" } = lastOf(lastWords, "bye") ?? {};
    const result = lastOf(lastWords, "result");
    const fate = result
      ? `Your round was settled as a ${result.verdict === "win" ? "win" : "loss"}, and ${result.mode === "ranked" ? "counted" : "did not count"}.`
      : "";
    const cause = GOODBYES[reason] ?? words;
    this.#session.forget();
    if (reason === "quit") {
      this.kept = { ...KEPT };
      session.remove(TAB_CODE);
    }
    this.hasLoaded = true;
    this.#endSession(cause, fate || (reason === "shutdown" ? DROPPED : ""));
    this.#closed(["quit", "shutdown", "away"].includes(reason) ? "" : cause);
    if (!this.halt) this.connect();
  }

  /**
   * Nothing of a session outlasts it, except a notice of what was lost, which names nobody.
   * @param {string} cause
   * @param {string} fate what is known of an open round
   */
  #endSession(cause, fate) {
    const { name, doing, hosted, loss } = this.kept;
    const seat = ["table", "away"].includes(doing)
      ? "Your seat is gone: join again if the table is still on."
      : "";
    const wasPlaying = !["lobby", "waiting"].includes(doing);
    const losses = [
      wasPlaying && fate,
      seat,
      hosted && `You were the host of table ${hosted}.`,
      name && "You are logged out.",
    ].filter(Boolean);
    const isNews = wasPlaying || losses.length > 0;
    this.#pace.skip();
    this.kept = { ...KEPT, loss: isNews ? [cause, ...losses].join(" ") : loss };
    this.stays = false;
    Object.assign(this.model, new Model());
  }

  /** @param {string} halt */
  #closed(halt) {
    this.halt = halt;
    this.#draw();
  }
}
