/** What a bot is given in each game, the languages, and how a text gets its label. */

import { DRAWINGS } from "../shared/duels.js";
import { GAMES } from "../shared/games.js";

/**
 * How a game meets a `decide`. A duel's drawing.js may export one as `kit`.
 * @typedef {object} Kit
 * @property {[string, string][]} given each value that it is given, and what that is
 * @property {RegExp} answers
 * @property {string} wanted the answers, in words
 * @property {string} idea a first thing to try
 * @property {(shown: (hand: object) => void) => (words: string[]) => Record<string, unknown> | undefined} listener
 *   makes a function that hears one lane's lines. It tells of each showdown, and at an ASK line gives the values by name.
 * @property {(given: any) => unknown} [position] turns those values into an event that the duel's picture can draw
 */

/**
 * For a game that asks yes or no about the numbers on its ASK line.
 * @type {(given: [string, string][], wanted: string, idea: string) => Kit}
 */
const yesOrNo = (given, wanted, idea) => ({
  given,
  wanted,
  idea,
  answers: /^(y|yes|n|no)$/i,
  listener: () => (words) =>
    words[0] === "ASK"
      ? Object.fromEntries(given.map(([name], at) => [name, Number(words[at + 2])]))
      : undefined,
});

/** @type {Record<string, Kit>} */
const SOLO_KITS = {
  twentyone: yesOrNo(
    [["total", "your score so far"]],
    '"y" rolls again, and "n" sticks.',
    "It rolls until it has 19. Is that too bold?",
  ),
  between: yesOrNo(
    [
      ["low", "the lower of the two dice"],
      ["high", "the higher"],
    ],
    '"y" says that the third die will fall between them, and "n" that it will not.',
    "It says yes to a gap of over 4. Is that wide enough?",
  ),
};

/** @param {string} game */
export function kitOf(game) {
  const kit = DRAWINGS[game]?.kit;
  if (!kit) return SOLO_KITS[game];
  return { ...yesOrNo(kit.given, kit.wanted, kit.idea), ...kit };
}

/** The game that the guide teaches comes first. */
export const CODED_GAMES = GAMES.filter(({ word }) => kitOf(word)).sort(
  (a, b) => Number(b.word === "liar") - Number(a.word === "liar"),
);

export const LANGUAGES = {
  js: { title: "JavaScript", comment: "//", indent: "  ", opens: /[{([]$/ },
  py: { title: "Python", comment: "#", indent: "    ", opens: /[:([]$/ },
};

/**
 * @typedef {keyof typeof LANGUAGES} Language
 * @typedef {{before: string, code: string, after: string}} Starter is a file, cut around the editor's part
 */

/** A version's name is a comment on its first line, so it goes wherever the text does. */
const NAMING = /^(?:\/\/|#) version: *(.*)\n?/;
/** With a dot and the hash, this makes the longest label that the server takes. */
const NAME_CHARS = 15;

/** @param {string} code */
export const nameIn = (code) => NAMING.exec(code)?.[1] ?? "";

/** @type {(code: string, name: string, language: Language) => string} */
export const withName = (code, name, language) =>
  (name && `${LANGUAGES[language].comment} version: ${name}\n`) + code.replace(NAMING, "");

/** Its hash is FNV-1a, since a page that is not served over TLS has no SHA-256. @param {string} code */
export function versionOf(code) {
  const add = (/** @type {number} */ hash, /** @type {number} */ byte) =>
    Math.imul(hash ^ byte, 0x01000193);
  const hash = new TextEncoder().encode(code.trimEnd()).reduce(add, 0x811c9dc5);
  const words = nameIn(code).normalize("NFD").replace(/\p{M}/gu, "").match(/\w+/g) ?? [];
  const name = words.join("-").slice(0, NAME_CHARS);
  return (name && `${name}.`) + (hash >>> 0).toString(16).padStart(8, "0");
}
