/** A match of Pig or Liar's dice: both sides, and the way to bid. */

import { button } from "../shared/controls.js";
import { el, sixSided, withShare } from "../shared/dom.js";
import { bidInWords } from "./model.js";

/** @typedef {import("./model.js").Match} Match */
/** @typedef {import("./model.js").Who} Who */

const PIG_GOAL = 100;
const FACES = [1, 2, 3, 4, 5, 6];

/**
 * @param {Match} match
 * @param {Who} who
 * @param {import("../shared/dom.js").Child[]} children
 */
function side({ opponent, theirRating, mover }, who, ...children) {
  const name = who === "you" ? "You" : opponent;
  const label = el(
    "p",
    {},
    el("b", {}, el("bdi", {}, name)),
    who === "them" && theirRating && el("small", {}, ` ${theirRating}`),
  );
  return el(
    "div",
    { class: `side ${who === mover ? "moving" : ""}`, role: "group", "aria-label": name },
    label,
    ...children,
  );
}

/** @param {Match} match */
export const duelScene = (match) => (match.game === "pig" ? pig(match) : liar(match));

/** @param {Match} match */
function pig(match) {
  const { scores, turn, mover } = match;
  /** @param {Who} who */
  const track = (who) =>
    side(match, who, ...pigScore(scores[who], who === mover && !turn.isOver ? turn.total : 0));
  const dice = turn.rolls.map((face, at) =>
    el(
      "span",
      `${at === turn.rolls.length - 1 ? "fresh" : ""} ${face === 1 ? "bust" : ""}`,
      sixSided(face),
    ),
  );
  return [track("them"), track("you"), el("div", "dice turn", ...dice)];
}

/** @param {Match} match */
function liar(match) {
  const { hand, bid } = match;
  const isShown = hand.shown.length > 0;
  const die = (/** @type {number} */ face) => shownDie(face, isShown ? bid : null);
  const hidden = Array.from({ length: hand.theirs }, () => el("span", "die hidden"));
  const theirs = isShown
    ? el("div", "dice fresh", ...hand.shown.map(die))
    : el(
        "div",
        { class: "dice", role: "img", "aria-label": `Hidden dice: ${hand.theirs}` },
        ...hidden,
      );
  const standing = bid
    ? el(
        "p",
        { class: "bid", role: "img", "aria-label": `The bid is ${bidInWords(bid)}` },
        el("small", {}, bid.who === "you" ? "Your bid" : "Their bid"),
        `${bid.count} ×`,
        sixSided(bid.face),
      )
    : el("p", "bid", el("small", {}, "No bid yet. Sixes are wild."));
  return [
    side(match, "them", theirs),
    standing,
    side(match, "you", el("div", "dice", ...hand.own.map(die))),
  ];
}

/**
 * A count and then a face. Only what would be a raise can be pressed.
 * @param {Match} match
 * @param {number} count the one that is chosen, or 0
 * @param {(count: number) => void} choose
 * @param {(answer: string) => void} answer
 */
export function bidding({ hand, bid }, count, choose, answer) {
  /** @type {(count: number, face: number) => boolean} */
  const isRaise = (count, face) =>
    count > (bid?.count ?? 0) || (count === bid?.count && face > bid.face);
  const all = Array.from({ length: hand.own.length + hand.theirs }, (_, at) => at + 1);
  const counts = all
    .filter((it) => isRaise(it, 6))
    .map((it) =>
      button(String(it), () => choose(it === count ? 0 : it), {
        key: count === 0 ? String(it % 10) : it === count ? "backspace" : undefined,
        style: "count",
        name: `Count ${it}`,
        isStep: true,
        isPressed: it === count,
      }),
    );
  const faces = FACES.map((face) =>
    button(sixSided(face), () => answer(`${count} ${face}`), {
      key: String(face),
      style: "face",
      name: count ? `Bid ${bidInWords({ count, face })}` : `Face ${face}`,
      isOff: count === 0 || !isRaise(count, face),
    }),
  );
  return [
    counts.length > 0 &&
      el("div", { class: "row counts", role: "group", "aria-label": "How many" }, ...counts),
    counts.length > 0 &&
      el("div", { class: "row faces", role: "group", "aria-label": "Which face" }, ...faces),
    bid && button("Liar!", () => answer("liar"), { key: "l", style: "primary" }),
  ];
}

/** @type {(score: number, atRisk: number) => HTMLElement[]} */
export function pigScore(score, atRisk) {
  /** @type {(style: string, points: number) => HTMLElement} */
  const bar = (style, points) => withShare(el("i", style), Math.min(1, points / PIG_GOAL));
  return [
    el("b", "points", score),
    el("div", "track", bar("risked", score + atRisk), bar("banked", score)),
  ];
}

/**
 * @param {number} face
 * @param {{face: number} | null | undefined} called the bid, once it is called
 */
export function shownDie(face, called) {
  const [element, counts] = [sixSided(face), face === called?.face || face === 6];
  if (called) element.classList.add(counts ? "counts" : "spare");
  if (called && counts) element.ariaLabel = `${face}, which counts`;
  return element;
}
