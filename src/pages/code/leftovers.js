/** Code that release 3 left in this browser, under a name. */

import { local } from "../shared/storage.js";
import { versionOf } from "./starters.js";

/** @typedef {{draft?: string, versions: {code: string, time: number, result: string}[]}} Work */

/** @param {string} name */
const keyOf = (name) => `code ${name.normalize("NFKC").toLowerCase()}`;

/** @param {string} name */
export const hasLeftovers = (name) => Boolean(name && local.get(keyOf(name)));

/**
 * Takes them out of their old place. The newest comes first.
 * @param {string} name
 * @returns {import("./outbox.js").Unsent[]}
 */
export function takeLeftovers(name) {
  /** @type {Record<string, Work>} */
  const shelf = JSON.parse(local.get(keyOf(name)) ?? "{}");
  local.remove(keyOf(name));
  return Object.entries(shelf).flatMap(([words, { draft, versions }]) => {
    const drafts =
      draft === undefined ? [] : [{ code: draft, time: Date.now() / 1000, result: "" }];
    return [...drafts, ...versions].map((text, at) => {
      const [topic, label] = [words.replace(" ", "/"), versionOf(text.code)];
      return { ...text, topic, label, replaces: [], isDraft: at === 0 };
    });
  });
}
