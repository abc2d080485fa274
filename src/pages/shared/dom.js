/** Small parts of pages. Text only ever becomes text nodes, so a name can never be markup. */

import { gameCalled } from "./games.js";

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {{dice?: number[], total?: number | null, house?: number}} Draw */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} [attributes] a string is the class
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/** As `el`, in SVG. @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => Element} */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const shown = children.filter((child) => child || child === 0);
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  // A link that moves or is drawn anew keeps the keyboard's focus.
  if (focused instanceof HTMLAnchorElement)
    [focused, ...parent.querySelectorAll("a")]
      .find((it) => it.isConnected && it.href === focused.href)
      ?.focus({ preventScroll: true });
  return parent;
}

/**
 * Fills `parent` unless it looks like that already, so that a live update keeps the focus.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refresh(parent, ...children) {
  const next = fill(/** @type {Element} */ (parent.cloneNode()), ...children);
  if (!next.isEqualNode(parent)) return void fill(parent, ...next.childNodes);
  // A button that looks the same may now do something else.
  const buttons = next.querySelectorAll("button");
  parent.querySelectorAll("button").forEach((kept, at) => (kept.onclick = buttons[at].onclick));
}

/**
 * Sets `--share`, from 0 to 1, which the styles turn into a bar or an arc.
 * @param {HTMLElement} element
 * @param {number} share
 */
export function withShare(element, share) {
  element.style.setProperty("--share", String(share));
  return element;
}

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} value */
export const signed = (value) => value.toLocaleString("en", { signDisplay: "exceptZero" });

/** @param {number} share */
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} word */
export const title = (word) => gameCalled(word)?.title ?? word[0].toUpperCase() + word.slice(1);

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
/** @param {number} rank */
export const ordinal = (rank) => number(rank) + ENDINGS[ORDINALS.select(rank)];

/** @param {number} unixTime */
export const moment = (unixTime) =>
  new Date(1000 * unixTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} rank */
export const rankBadge = (rank) => el("span", { class: "rank", "data-rank": String(rank) }, rank);

/** The cells of a three-by-three grid that each face fills. */
const PIPS = ["4", "08", "048", "0268", "02468", "023568"];

/** @param {number} face */
export function sixSided(face) {
  const cells = [..."012345678"].map((cell) => el("i", PIPS[face - 1].includes(cell) ? "pip" : ""));
  return el("span", { class: "die", role: "img", "aria-label": String(face) }, ...cells);
}

/**
 * @param {Draw} draw
 * @param {string} game
 */
export function drawn({ dice = [], total, house }, game) {
  /** @type {(shape: string, value: number) => HTMLElement} */
  const numbered = (shape, value) => el("span", `die ${shape}`, el("b", {}, value));
  const faces = dice.map((face) =>
    gameCalled(game)?.sides === 6 ? sixSided(face) : numbered("twelve", face),
  );
  const caption = house ? "House" : total && `Total ${total}`;
  return el("li", {}, el("span", "dice", ...faces, !!house && numbered("house", house)), caption);
}
