/** What the server keeps with a locked name. */

import { fetchOrGiveUp } from "../shared/api.js";
import { keyOf } from "./outbox.js";

/**
 * @typedef {import("./outbox.js").Text} Text
 * @typedef {import("../player/exams.js").Exam} Exam
 * @typedef {{game: string, language: string, label: string, unix_time: number, result: string | null, is_handed_in: boolean}} Listed
 */

export class Locker {
  #pass;
  /** By key, these are the drafts and whatever else has been asked for. @type {Map<string, string>} */
  #codes = new Map();
  name;
  /** The newest comes first, and is its topic's draft. @type {Text[]} */
  texts = [];
  /** These are the ones that count. @type {Exam[]} */
  exams = [];

  /**
   * @param {string} name
   * @param {import("./pass.js").Pass} pass
   */
  constructor(name, pass) {
    this.name = name;
    this.#pass = pass;
  }

  /** @param {string} topic */
  draft(topic) {
    const text = this.texts.find((it) => it.topic === topic);
    return text && { ...text, code: this.#codes.get(keyOf(text)) ?? "" };
  }

  async read() {
    await this.#take(await this.#ask(""));
  }

  /** @param {import("./outbox.js").Unsent} text */
  async save(text) {
    const { code, result, replaces, isDraft, time } = text;
    const query = new URLSearchParams({
      ...(result !== null && { result }),
      ...(replaces.length > 0 && { replaces: replaces.join() }),
      ...(!isDraft && { written_at: String(Math.floor(time)) }),
    });
    const shelf = await this.#ask(`/${keyOf(text)}?${query}`, { method: "PUT", body: code });
    this.#codes.set(keyOf(text), code);
    await this.#take(shelf);
  }

  /** Tells the admin how the last run failed, or with no words that it did not. @param {string} words */
  async tellFault(words) {
    await this.#ask("/fault", { method: "PUT", body: words }, "text");
  }

  /** @param {string} key */
  async remove(key) {
    await this.#take(await this.#ask(`/${key}`, { method: "DELETE" }));
  }

  /**
   * @param {string} key
   * @returns {Promise<string>}
   */
  async code(key) {
    const code = this.#codes.get(key) ?? (await this.#ask(`/${key}`, {}, "text"));
    this.#codes.set(key, code);
    return code;
  }

  /**
   * The drafts are fetched first, so that any of them can be shown at once.
   * @param {{texts: Listed[], exams: Exam[]}} shelf
   */
  async #take(shelf) {
    const texts = shelf.texts.map(({ game, language, label, unix_time, result, is_handed_in }) => {
      return {
        topic: `${game}/${language}`,
        label,
        time: unix_time,
        result,
        isHandedIn: is_handed_in,
      };
    });
    const drafts = texts.filter((text) => text === texts.find((it) => it.topic === text.topic));
    await Promise.all(drafts.map((text) => this.code(keyOf(text))));
    [this.texts, this.exams] = [texts, shelf.exams];
    const kept = new Set(texts.map(keyOf));
    for (const key of this.#codes.keys()) if (!kept.has(key)) this.#codes.delete(key);
  }

  /** @type {(rest: string, options?: RequestInit, form?: "text") => Promise<any>} */
  #ask(rest, options, form) {
    const path = `/api/code/${encodeURIComponent(this.name)}${rest}`;
    return this.#pass.use((word) =>
      fetchOrGiveUp(path, { ...options, headers: { "Dicehall-Pass": word } }, form),
    );
  }
}
