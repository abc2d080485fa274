/**
 * An author's texts: those that the server keeps, with the unsent ones laid over them. Every change goes
 * into the outbox first, and leaves it once the server has it. It draws nothing.
 */

import { Refusal } from "../shared/api.js";
import { Locker } from "./locker.js";
import { Outbox, keyOf } from "./outbox.js";
import { versionOf } from "./starters.js";

/**
 * @typedef {import("./outbox.js").Text} Text
 * @typedef {import("./outbox.js").Unsent} Unsent
 */

/** Somebody who types all the time sends their text this often, and a failure is retried as often. */
const GAP_MS = 1000;
const TOO_LARGE = 413;

export class Drafts {
  #pass;
  #changed;
  #outbox = new Outbox("");
  /** There is none without a locked name. @type {Locker | undefined} */
  #locker;
  /** It is that of the present login, and becomes `#locker` once it has been read. @type {Locker | undefined} */
  #wanted;
  /** These are the keys of the texts that this tab has written or shown. @type {Set<string>} */
  #seen = new Set();
  /** The server is asked one thing at a time, so that no old listing undoes a newer one. */
  #turn = Promise.resolve();
  #isSyncDue = false;
  /** By key, this says why the server has no room for an unsent text. @type {Map<string, string>} */
  refusals = new Map();
  /** By topic, this is the label of a text that came along and did not become the draft. @type {Map<string, string>} */
  setAside = new Map();
  /** This says why the last exchange with the server failed, if it did. */
  trouble = "";

  /**
   * @param {import("./pass.js").Pass} pass
   * @param {() => void} changed
   */
  constructor(pass, changed) {
    this.#pass = pass;
    this.#changed = changed;
  }

  /** This is the locked name whose texts these are, or else empty. */
  get name() {
    return this.#locker?.name ?? "";
  }

  get isLoading() {
    return this.#wanted !== this.#locker;
  }

  get unsent() {
    return this.#outbox.all;
  }

  get isStoredInBrowser() {
    return this.#outbox.isStored;
  }

  get exams() {
    return this.#locker?.exams ?? [];
  }

  /** @param {string} name is locked, or else empty */
  becomes(name) {
    if (name === (this.#wanted?.name ?? "")) return;
    [this.#wanted, this.trouble] = [name ? new Locker(name, this.#pass) : undefined, ""];
    if (name) this.sync();
    else this.#enter();
  }

  /** @param {string} topic */
  draft(topic) {
    const unsent = this.unsent.filter((text) => text.topic === topic);
    return (unsent.find((text) => text.isDraft) ?? this.#locker?.draft(topic) ?? unsent[0])?.code;
  }

  /**
   * The newest comes first.
   * @param {string} topic
   * @returns {Text[]}
   */
  texts(topic) {
    const stored = this.#locker?.texts.filter((text) => text.topic === topic) ?? [];
    const unsent = this.unsent.filter((text) => text.topic === topic);
    const merged = unsent.map((text) => {
      const { result, isHandedIn } = stored.find(({ label }) => label === text.label) ?? text;
      return { ...text, result: text.result || (result ?? text.result), isHandedIn };
    });
    /** @param {Text} text */
    const stays = ({ label, result }) =>
      !unsent.some((it) => it.label === label || (result === null && it.replaces.includes(label)));
    return [...merged, ...stored.filter(stays)];
  }

  /** @param {string} label */
  hasCodeOf(label) {
    return this.#locker?.texts.some((text) => text.label === label && text.isHandedIn);
  }

  /** Gives the newest text that another tab or device has written meanwhile. @param {string} topic */
  unseen(topic) {
    return this.texts(topic).find((text) => !this.#seen.has(keyOf(text)));
  }

  /** @param {string} topic */
  markSeen(topic) {
    for (const text of this.texts(topic)) this.#seen.add(keyOf(text));
  }

  /** @param {string} key */
  async code(key) {
    return this.#outbox.find(key)?.code ?? this.#locker?.code(key);
  }

  /** @type {(topic: string, code: string, before: string) => void} */
  edit(topic, code, before) {
    this.#outbox.edit(topic, code, before);
    this.#wrote(topic, code);
  }

  /** Makes a version of a text. @type {(topic: string, code: string, result: string, isDraft: boolean) => void} */
  keep(topic, code, result, isDraft) {
    this.#outbox.add({ topic, code, result, isDraft, replaces: [] });
    this.#wrote(topic, code);
  }

  /**
   * The code goes first, since the teacher will open it. This is only a help, so it is not tried again.
   * @param {string} words
   */
  tellFault(words) {
    const locker = this.#locker;
    this.sync();
    this.#inTurn(async () => locker?.tellFault(words)).catch(() => {});
  }

  /** @param {string} key */
  async remove(key) {
    const locker = this.#locker;
    this.#outbox.remove(key);
    await this.#inTurn(async () => locker?.remove(key));
    await this.sync();
  }

  /**
   * Takes in texts that were written apart from the server's. Unless they were made from its draft,
   * they go among the earlier versions, since that draft may be weeks of work.
   * @param {Unsent[]} texts the newest first
   */
  adopt(texts) {
    for (const text of [...texts].reverse()) {
      const { topic } = text;
      const draft = this.draft(topic);
      const known = texts
        .filter((it) => it.topic === topic)
        .flatMap((it) => [it.label, ...it.replaces]);
      const isDraft =
        text.isDraft && (!this.#locker?.draft(topic) || known.includes(versionOf(draft ?? "")));
      const isSetAside = text.isDraft && !isDraft;
      if (isSetAside) this.setAside.set(topic, text.label);
      // With its old time, it might be the first to go from a full list of versions.
      this.#outbox.add({ ...text, isDraft, ...(isSetAside && { time: Date.now() / 1000 }) });
      this.#seen.add(keyOf(text));
    }
    this.#syncSoon();
  }

  /** Sends all that is unsent, and learns what other devices have sent. It never fails. */
  async sync() {
    const locker = this.#wanted;
    if (!locker) return;
    let trouble = "";
    try {
      await this.#inTurn(() => this.#exchange(locker));
    } catch (why) {
      if (!(why instanceof Refusal)) throw why;
      trouble = why.message;
      this.#syncSoon();
    }
    if (locker === this.#wanted) this.trouble = trouble;
    this.#changed();
  }

  /** @param {Locker} locker */
  async #exchange(locker) {
    if (locker !== this.#wanted) return;
    if (this.isLoading || this.unsent.length === 0) await locker.read();
    if (locker === this.#wanted && this.isLoading) this.#enter();
    // A draft goes first, since it matters most and the others are placed behind it.
    const keys = this.unsent.sort((a, b) => Number(b.isDraft) - Number(a.isDraft)).map(keyOf);
    for (const key of keys) if (locker === this.#wanted) await this.#send(locker, key);
  }

  /** @type {(locker: Locker, key: string) => Promise<void>} */
  async #send(locker, key) {
    const outbox = this.#outbox;
    outbox.amend(key, { wasSent: true });
    const text = outbox.find(key);
    if (!text) return;
    try {
      await locker.save(text);
      this.refusals.delete(key);
      const { code, result } = outbox.find(key) ?? {};
      if (code === text.code && result === text.result) outbox.remove(key);
    } catch (why) {
      if (!(why instanceof Refusal && why.status === TOO_LARGE)) throw why;
      this.refusals.set(key, why.message);
    }
  }

  /** What a guest has written goes with them to their name, and so does the work of a renamed player. */
  #enter() {
    const left = this.#outbox;
    [this.#locker, this.#outbox] = [this.#wanted, new Outbox(this.#wanted?.name ?? "")];
    for (const part of [this.#seen, this.refusals, this.setAside]) part.clear();
    for (const outbox of this.#locker ? [this.#outbox, left] : []) {
      const texts = outbox.all;
      outbox.all = [];
      this.adopt(texts);
    }
    this.#changed();
  }

  /** @type {(topic: string, code: string) => void} */
  #wrote(topic, code) {
    this.#seen.add(keyOf({ topic, label: versionOf(code) }));
    this.#syncSoon();
    this.#changed();
  }

  #syncSoon() {
    if (this.#isSyncDue) return;
    this.#isSyncDue = true;
    setTimeout(() => ((this.#isSyncDue = false), this.sync()), GAP_MS);
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }
}
