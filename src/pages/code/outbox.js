/** The texts that the server does not have yet. The browser keeps them, and for a guest that is all. */

import { local, session } from "../shared/storage.js";
import { TAB_CODE } from "../play/client.js";
import { versionOf } from "./starters.js";

/**
 * @typedef {object} Text
 * @property {string} topic is the game and the language, as in "liar/js"
 * @property {string} label
 * @property {number} time
 * @property {string | null} result makes it a version, which no edit replaces. It may be empty.
 * @property {boolean} [isHandedIn]
 *
 * @typedef {object} Change
 * @property {string} code
 * @property {string[]} replaces has the labels of the texts from which it was made
 * @property {boolean} isDraft
 * @property {boolean} [wasSent] is set once the server may have it
 *
 * @typedef {Text & Change} Unsent
 */

/** The server keeps as many for each topic. */
const KEPT_TEXTS = 50;
/** The server takes no more in one save. Any that is left out only stays among the earlier versions. */
const REPLACED_TEXTS = 8;

/** @param {{topic: string, label: string}} text */
export const keyOf = ({ topic, label }) => `${topic}/${label}`;

export class Outbox {
  #storage;
  #key;
  /** The browser takes no change if its site data is blocked or full. */
  isStored = true;

  /** @param {string} name is locked, or else empty for this tab's own */
  constructor(name) {
    this.#storage = name ? local : session;
    this.#key = name ? `unsent ${name}` : TAB_CODE;
  }

  /** The newest comes first. Other tabs of the same name share them. @returns {Unsent[]} */
  get all() {
    return JSON.parse(this.#storage.get(this.#key) ?? "[]");
  }

  set all(texts) {
    if (texts.length === 0) this.#storage.remove(this.#key);
    this.isStored = texts.length === 0 || this.#storage.set(this.#key, JSON.stringify(texts));
  }

  /** @param {string} key */
  find(key) {
    return this.all.find((text) => keyOf(text) === key);
  }

  /** @param {string} key */
  remove(key) {
    this.all = this.all.filter((text) => keyOf(text) !== key);
  }

  /** @type {(key: string, changes: Partial<Unsent>) => void} */
  amend(key, changes) {
    this.all = this.all.map((text) => (keyOf(text) === key ? { ...text, ...changes } : text));
  }

  /**
   * Makes `code` the draft, in the place of the text from which it was made.
   * @type {(topic: string, code: string, before: string) => void}
   */
  edit(topic, code, before) {
    const label = versionOf(before);
    const parent = this.find(keyOf({ topic, label }));
    let replaces = [label];
    if (parent?.result === null) {
      replaces = parent.wasSent ? [...parent.replaces, label] : parent.replaces;
      this.remove(keyOf(parent));
    }
    this.add({ topic, code, result: null, replaces, isDraft: true });
  }

  /** @param {Omit<Unsent, "label" | "time"> & {time?: number}} given */
  add(given) {
    const { topic, code, result } = given;
    const label = versionOf(code);
    const [all, same] = [this.all, this.find(keyOf({ topic, label }))];
    const text = {
      time: Date.now() / 1000,
      ...given,
      label,
      result: result || (same?.result ?? result),
      replaces: [...new Set([...(same?.replaces ?? []), ...given.replaces])].slice(
        0,
        REPLACED_TEXTS,
      ),
      isDraft: given.isDraft || Boolean(same?.isDraft),
      wasSent: same?.wasSent,
    };
    const earlier = all
      .filter((other) => other.topic === topic && other.label !== label)
      .map((other) => ({ ...other, isDraft: other.isDraft && !text.isDraft }))
      .filter((other, at) => other.isDraft || at < KEPT_TEXTS - 1);
    this.all = [text, ...earlier, ...all.filter((other) => other.topic !== topic)];
  }
}
