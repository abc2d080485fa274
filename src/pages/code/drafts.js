/** Keeps code in this browser under a name, or for a guest in this tab alone. */

import { local, session } from "../shared/storage.js";

/**
 * @typedef {{code: string, time: number, result: string}} Version
 * @typedef {{draft?: string, versions: Version[], knowsOfLanes?: boolean}} Work
 *   It is of one game in one language, newest first. Work from before release 4 does not know of lanes.
 * @typedef {Record<string, Work>} Shelf
 */

/** For each game and language, as the server keeps of labels. */
const KEPT_VERSIONS = 50;

/** @param {string} name */
const placeOf = (name) => ({
  storage: name ? local : session,
  key: `code ${name.normalize("NFKC").toLowerCase()}`,
});

/** @returns {Work} */
const newWork = () => ({ versions: [], knowsOfLanes: true });

/** @type {(name: string) => Shelf} */
function read(name) {
  const { storage, key } = placeOf(name);
  return JSON.parse(storage.get(key) ?? "{}");
}

/** @type {(work: Work, code: string, result: string) => void} */
function remember(work, code, result) {
  const known = work.versions.find((it) => it.code === code);
  const version = { code, time: Date.now() / 1000, result: result || (known?.result ?? "") };
  work.versions = [version, ...work.versions.filter((it) => it !== known)].slice(0, KEPT_VERSIONS);
}

export class Drafts {
  /** Empty for a guest. */
  name;
  /** Whether the browser took the last change. It does not if site data is blocked or full. */
  isStored = true;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** @type {(topic: string) => Work} */
  work = (topic) => read(this.name)[topic] ?? newWork();

  /**
   * @param {string} topic
   * @param {string} code
   * @param {string} before what this tab had before. Any other draft is another tab's, and is kept.
   */
  save(topic, code, before) {
    this.#change(topic, (work) => {
      if (work.draft !== undefined && work.draft !== before) remember(work, work.draft, "");
      work.draft = code;
    });
  }

  /** @type {(topic: string, code: string, result: string) => void} */
  keep = (topic, code, result) => this.#change(topic, (work) => remember(work, code, result));

  /** @type {(topic: string, isKnown: boolean) => void} */
  setKnowsOfLanes = (topic, isKnown) =>
    this.#change(topic, (work) => (work.knowsOfLanes = isKnown));

  /** What a guest has typed goes with them to their name, and so does the work of a renamed player.
   * @param {string} name */
  becomes(name) {
    const { storage, key } = placeOf(this.name);
    const carried = name ? read(this.name) : {};
    this.name = name;
    for (const [topic, { draft, versions, knowsOfLanes }] of Object.entries(carried)) {
      for (const { code, result } of versions.reverse()) this.keep(topic, code, result);
      if (draft !== undefined) this.save(topic, draft, draft);
      if (!knowsOfLanes) this.setKnowsOfLanes(topic, false);
    }
    if (name && key !== placeOf(name).key) storage.remove(key);
  }

  /**
   * @param {string} topic
   * @param {(work: Work) => void} change
   */
  #change(topic, change) {
    const [shelf, { storage, key }] = [read(this.name), placeOf(this.name)];
    change((shelf[topic] ??= newWork()));
    this.isStored = storage.set(key, JSON.stringify(shelf));
  }
}
