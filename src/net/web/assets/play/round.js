/** A round of a solo game: its dice, and the answers to its question. */

import { button, form } from "../shared/controls.js";
import { drawn, el, sixSided, title } from "../shared/dom.js";
import { gameCalled, promptInWords } from "../shared/games.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./model.js").Round} Round */

/** More numbers than these are typed, and not tapped. */
const MOST_BUTTONS = 9;

/** @param {Round} round */
const kindOf = ({ game, question }) =>
  gameCalled(game)?.questions.find((it) => it.key === question?.words[1]);

/** What yes and no are called. @param {Round} round */
export const yesAndNo = (round) => kindOf(round)?.buttons ?? ["Yes", "No"];

/**
 * @param {Round} round
 * @param {string[]} picked
 */
export function soloScene({ draws, game }, picked) {
  const shown = draws.map((draw) => drawn(draw, game));
  shown.at(-1)?.classList.add("fresh");
  return [
    el("ol", "draws", ...shown),
    picked.length > 0 &&
      el("p", "row picked", "You picked", ...picked.map((face) => sixSided(Number(face)))),
  ];
}

/** @param {Round} round */
export function prompt(round) {
  const [, key, ...fields] = round.question?.words ?? [];
  const kind = kindOf(round);
  return kind ? promptInWords(kind, fields) : `${key}?`;
}

/**
 * @param {Round} round
 * @param {Client} client
 */
export function answers(round, client) {
  const [key, [least, most]] = [round.question?.words[1] ?? "", kindOf(round)?.numbers ?? []];
  if (most === undefined) {
    return yesAndNo(round).map((label, at) =>
      button(label, () => client.answer("yn"[at]), { key: "yn"[at], style: "primary" }),
    );
  }
  if (most > MOST_BUTTONS) {
    const [min, max, value] = [String(least), String(most), client.kept.stake];
    const box = el("input", {
      type: "number",
      min,
      max,
      value,
      required: "",
      "aria-label": title(key),
    });
    const submit = () => {
      client.kept.stake = String(box.valueAsNumber);
      client.answer(client.kept.stake);
    };
    return [form("row", submit, box, el("button", "primary", title(key)))];
  }
  const isFace = key === "face" && most <= 6;
  return Array.from({ length: most - least + 1 }, (_, at) => {
    const word = String(least + at);
    const pick = () => {
      if (isFace) client.kept.picked = [...client.kept.picked, word];
      client.answer(word);
    };
    return button(isFace ? sixSided(least + at) : word, pick, { key: word, style: "face" });
  });
}
