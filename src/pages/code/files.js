/** The editor's code as a file, and back. */

import { starters } from "../server/starters.js";
import { Trouble } from "./connection.js";
import { versionOf } from "./starters.js";

/** @typedef {import("./starters.js").Language} Language */

/** A file that is larger than this is surely not a bot, and would stall the editor. */
const OPENED_BYTES = 1 << 20;
/** `play/starter` writes these two lines around the code. */
const MARKED =
  /^(\/\/|#) -+ Your code for (\w+) starts here.*\n([^]*)\n\s*\1 -+ Your code ends here/m;
/** In the plain starters, all that an author edits stands before this line. */
const PLAIN = /^([^]*)\n(\/\/|#) The rest talks to the server/;

/**
 * Gives a whole program, as `dicehall admin code` does.
 * @type {(author: string, game: string, language: Language, code: string) => {name: string, text: string}}
 */
export function fileOf(author, game, language, code) {
  const { before, after } = starters[language][game];
  const name = `${author || "bot"}-${game}.${language}`;
  const head = before.replace("{file}", name).replace("{version}", versionOf(code));
  return { name, text: head + code.trimEnd() + after };
}

/**
 * Finds the author's own part of a file, and its game if the file names that.
 * @param {File} file
 * @returns {Promise<{code: string, language: Language, game?: string, isWhole: boolean}>}
 */
export async function readFile(file) {
  if (file.size > OPENED_BYTES) throw new Trouble(`${file.name} is too large to be a bot.`);
  // Unlike `file.text()`, this heeds the byte order mark with which Windows saves UTF-16.
  const reader = new FileReader();
  await new Promise((done) => ((reader.onloadend = done), reader.readAsText(file)));
  const text = String(reader.result ?? "").replace(/\r\n?/g, "\n");
  if (!text.trim()) throw new Trouble(`${file.name} is empty, or cannot be read.`);
  if (/[\0\ufffd]/.test(text))
    throw new Trouble(`${file.name} is not text in UTF-8. Save it so, and open it again.`);
  const [marked, plain] = [MARKED.exec(text), PLAIN.exec(text)];
  const sign = marked?.[1] ?? plain?.[2];
  const ending = /\.(js|py)(\.txt)?$/i.exec(file.name)?.[1].toLowerCase();
  if (!sign && !ending) throw new Trouble(`${file.name} is neither a .js nor a .py file.`);
  return {
    code: `${(marked?.[3] ?? plain?.[1] ?? text).trimEnd()}\n`,
    language: (sign ? sign === "#" : ending === "py") ? "py" : "js",
    game: marked?.[2] ?? /--game (\w+)/.exec(plain?.[1] ?? "")?.[1],
    isWhole: !sign,
  };
}
