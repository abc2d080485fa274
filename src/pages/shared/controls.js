/** Buttons, forms and keys that do one thing for one intent. */

import { el, fill, refresh } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** A second tap this soon is the same tap, and would land on whatever has taken the button's place. */
const DOUBLE_TAP_MS = 300;

/** The last press. After one that was only a step, other buttons work at once. */
let last = { at: -Infinity, input: "", step: "" };
/** The key that is being handled, or "pointer". */
let input = "pointer";

/**
 * Whether a press is a new intent. Different keys are never a double tap.
 * @param {Event} event has the time of the press, however busy the page was
 * @param {string} step names the button, if it changes nothing on the server
 */
function isMeant({ timeStamp: at }, step = "") {
  const isRepeat = input === last.input && (!last.step || last.step === step);
  if (isRepeat && at - last.at < DOUBLE_TAP_MS) return false;
  last = { at, input, step };
  // So that the second tap ticks no box and follows no link either.
  if (input === "pointer" && !step) ignoreTaps(document.body, DOUBLE_TAP_MS);
  return true;
}

/** @type {(within: HTMLElement, ms: number) => void} */
export function ignoreTaps(within, ms) {
  within.classList.add("tapped");
  setTimeout(() => within.classList.remove("tapped"), ms);
}

/**
 * @param {Child} label
 * @param {() => unknown} action
 * @param {{key?: string, style?: string, name?: string, isOff?: boolean, isStep?: boolean, isPressed?: boolean}} [options]
 */
export function button(label, action, { key, style = "", name, isOff, isStep, isPressed } = {}) {
  const hint =
    key && !/face|count/.test(style) && el("kbd", { "aria-hidden": "true" }, key.toUpperCase());
  const element = el("button", { type: "button", class: style }, label, hint);
  if (key) element.setAttribute("aria-keyshortcuts", key);
  if (name) element.setAttribute("aria-label", name);
  if (isPressed !== undefined) element.setAttribute("aria-pressed", String(isPressed));
  element.disabled = Boolean(isOff);
  element.onclick = (event) => isMeant(event, isStep ? element.textContent : "") && action();
  return element;
}

/**
 * @param {string} style
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(style, submit, ...children) {
  const element = el("form", style, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    if (isMeant(event)) submit();
  };
  return element;
}

/** @type {(words: string, field: HTMLElement) => HTMLElement} */
export const labelled = (words, field) => el("label", {}, words, field);

/**
 * Gives a list its options, and chooses the first of `wanted` that is among them.
 * @type {(select: HTMLSelectElement, options: string[][], ...wanted: (string | null | undefined)[]) => void}
 */
export function offer(select, options, ...wanted) {
  fill(select, ...options.map(([value, words]) => el("option", { value }, words)));
  const found = wanted.find((it) => options.some(([value]) => value === it));
  if (typeof found === "string") select.value = found;
}

/**
 * As `refresh`, and a keyboard's focus stays on the button that says the same.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function redraw(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  refresh(parent, ...children);
  if (!focused || focused.isConnected) return;
  const buttons = [...parent.querySelectorAll("button")].filter((it) => !it.disabled);
  parent.tabIndex = -1;
  (
    buttons.find(
      (it) => it.textContent === focused.textContent && it.ariaLabel === focused.ariaLabel,
    ) ?? parent
  ).focus({ preventScroll: true });
}

/** Makes each button's key press it. @param {HTMLElement} main */
export function listenForKeys(main) {
  addEventListener("pointerdown", () => (input = "pointer"), true);
  addEventListener(
    "keydown",
    (event) => {
      input = event.key;
      const isTyping = /** @type {Element} */ (event.target).matches(
        "input:not([type=checkbox]), select",
      );
      if (event.repeat && !isTyping && event.key === "Enter") event.preventDefault();
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isTyping) return;
      const pressed = [...main.querySelectorAll("button")].find(
        (it) =>
          it.getAttribute("aria-keyshortcuts") === event.key.toLowerCase() &&
          !it.disabled &&
          it.offsetParent,
      );
      if (pressed) event.preventDefault();
      pressed?.click();
    },
    true,
  );
}
