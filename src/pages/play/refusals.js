/** The server's refusals, in words that fit the page. */

import { lastOf } from "./messages.js";

/** By command and code, or by code alone. @type {Record<string, string>} */
const WORDS = {
  "name name-locked": "That name is locked. Enter its secret.",
  "name name-in-use":
    "Somebody is playing under that name now. If it was you, go back to that page, or try again in a minute or two.",
  "secret wrong-secret": "That is not the present secret.",
  "join not-found": "There is no table with that code.",
  "join name-in-use": "Your name has a seat at that table on another device. Leave it there first.",
  busy: "Finish this round first.",
  storage: "The server cannot store anything just now. Practice still works.",
  "no-question": "That question has closed.",
};

/**
 * What was wrong with a request, or nothing.
 * @param {string} request
 * @param {import("./messages.js").Message[] | undefined} reply
 */
export function refusal(request, reply) {
  if (!reply) return "The connection was lost. If nothing has changed, try again.";
  const { code, words = "" } = lastOf(reply, "refused") ?? {};
  if (!code) return "";
  const sentences = words.replaceAll(". ", ".\n").split("\n");
  const cause = sentences.filter((it) => !/\b(type|send)\b|For example/i.test(it)).join(" ");
  return (
    WORDS[`${request.split(" ")[0]} ${code}`] ?? WORDS[code] ?? (cause || "That did not work.")
  );
}
