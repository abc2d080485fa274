/** A round or a match as the player sees it: its scene, and the answers to its question. */

import { button, form } from "../shared/controls.js";
import { drawn, el, sixSided, title } from "../shared/dom.js";
import { duelScene } from "../shared/duels.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./model.js").Round} Round */

/**
 * @param {Round} round
 * @param {string[]} picked
 */
export function scene({ draws, game, match, frames }, picked) {
  if (match) return matchScene(match, frames);
  const shown = draws.map((draw) => drawn(draw, game));
  shown[shown.length - 1]?.classList.add("fresh");
  const list = el("ol", "draws", ...shown);
  // The dice shrink to fit one row, since a second would move the answers.
  const width = draws.reduce((sum, { dice }) => sum + (dice?.length || 1) + 0.5, 0);
  list.style.setProperty("--dice", String(width));
  return [
    list,
    picked.length > 0 &&
      el("p", "row picked", "You picked", ...picked.map((face) => sixSided(Number(face)))),
  ];
}

/**
 * @param {Pick<import("./messages.js").Introduction, "game" | "opponent" | "rating" | "side">} match
 * @param {Round["frames"]} frames
 */
export function matchScene({ game, opponent, rating, side: own }, frames) {
  const players = [0, 1].map((side) => {
    const name = side === own ? "You" : opponent;
    const small = side !== own && rating && el("small", {}, ` ${rating}`);
    return { name, label: el("p", {}, el("b", {}, el("bdi", {}, name)), small) };
  });
  return duelScene(game, frames, players, 1 - own);
}

/**
 * @param {import("./messages.js").Ask} question
 * @param {Client} client
 */
export function answers({ key, buttons, range }, client) {
  if (range) {
    const [min, max, value] = [...range.map(String), client.kept.stake];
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
  return buttons.map(([request, label]) => {
    const isFace = key === "face" && buttons.length <= 6;
    const pick = () => {
      if (isFace) client.kept.picked = [...client.kept.picked, request];
      client.answer(request);
    };
    return button(isFace ? sixSided(Number(request)) : label, pick, {
      key: request.length === 1 ? request : undefined,
      style: /^\d+$/.test(label) ? "face" : "primary",
    });
  });
}

/** @param {Round} round */
export const sealInWords = ({ seal, seed }) => [
  el("summary", {}, "Are the dice fair?"),
  el("p", {}, "Every die of this match was fixed before its first move, under this seal:"),
  el("code", {}, seal),
  el(
    "p",
    {},
    seed
      ? "It is the SHA-256 of this seed, from which the dice came:"
      : "The seed that opens it comes at the end.",
  ),
  el("code", {}, seed),
];
