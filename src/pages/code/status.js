/** Says whether the code is saved, and what is handed in. */

import { el, moment, title } from "../shared/dom.js";
import { examInWords } from "../player/exams.js";
import { keyOf } from "./outbox.js";

/** @typedef {import("./drafts.js").Drafts} Drafts */

/**
 * @param {Drafts} drafts
 * @returns {{words: string, style: "soft" | "good" | "bad"}}
 */
export function savedStatus({ name, isLoading, unsent, refusals, trouble, isStoredInBrowser }) {
  if (isLoading)
    return { words: `Fetching your code… ${trouble}`, style: trouble ? "bad" : "soft" };
  if (!name)
    return isStoredInBrowser
      ? { words: "Not saved: your code lasts only as long as this tab.", style: "soft" }
      : {
          words: "Not saved: this browser keeps nothing, so a reload loses your code.",
          style: "bad",
        };
  if (unsent.length === 0) return { words: `Saved with the name ${name}.`, style: "good" };
  const refused = unsent.find((text) => refusals.has(keyOf(text)));
  const meanwhile = isStoredInBrowser ? "This browser keeps it" : "Leave this page open";
  if (trouble)
    return { words: `Not saved yet. ${trouble} ${meanwhile} until it is sent.`, style: "bad" };
  if (!refused) return { words: "Saving…", style: "soft" };
  const which = `version ${refused.label} for ${title(refused.topic.split("/")[0])}`;
  return {
    words: `Not saved: ${which}. ${refusals.get(keyOf(refused))} ${meanwhile} meanwhile.`,
    style: "bad",
  };
}

/**
 * @param {Drafts} drafts
 * @param {string} game is a duel
 * @param {string} label is that of the editor's code
 */
export function handedIn(drafts, game, label) {
  const exam = drafts.exams.find((it) => it.game === game);
  if (!exam)
    return [
      el("h3", {}, `Nothing is handed in for ${title(game)}`),
      el("p", {}, "Hand in sits an exam against the house, and keeps your code beside its score."),
    ];
  const comparison = !drafts.hasCodeOf(exam.label)
    ? "A program of your own sat it, and the server does not have its code."
    : "The code in the editor differs from it. Hand in again to replace it.";
  return [
    el("h3", {}, `Handed in for ${title(game)}`),
    el(
      "p",
      {},
      `Version ${exam.label}, on ${moment(exam.unix_time)}. `,
      el("b", {}, examInWords(exam)),
    ),
    exam.label === label
      ? el("p", "good", "That is the code in the editor.")
      : el("p", "differs", comparison),
  ];
}
