/** The stage of the play page: it draws what the server says, and offers the answers to its questions. */

import { drawn, el, fill, percent, signed, sixSided, title } from "./dom.js";
import { gameCalled } from "./games.js";

/** More numbers than these are typed, and not tapped. */
const MOST_BUTTONS = 9;

/** @type {Record<string, string>} */
const VERDICTS = { win: "You won!", lose: "You lost.", even: "You are even." };

/**
 * A button that its key also presses.
 * @param {import("./dom.js").Child} label
 * @param {string} key
 * @param {() => unknown} action
 */
export function keyButton(label, key, action, style = "") {
  const hint = el("kbd", { "aria-hidden": "true" }, key === "Escape" ? "Esc" : key.toUpperCase());
  const button = el(
    "button",
    { type: "button", class: style, "aria-keyshortcuts": key },
    label,
    style !== "face" && hint,
  );
  button.onclick = action;
  return button;
}

export class Stage {
  #game = "";
  /** What yes and no are called at the last question. */
  #answers = { y: "Yes", n: "No" };
  #typed = "10";
  #draws = el("ol", "draws");
  #advice = el("p", "advice");
  #prompt = el("p", "prompt");
  #choices = el("div", "row choices");
  /** What goes on at the table, if there is one. */
  table = el("div", "row");
  /** Buttons that are no answer. */
  extras = el("div", "row");
  #said = el(
    "div",
    { class: "said", "aria-live": "polite" },
    this.#draws,
    this.#advice,
    this.#prompt,
  );
  section = el(
    "section",
    { class: "felt stage", "aria-label": "The game" },
    this.table,
    this.#said,
    this.#choices,
    this.extras,
  );

  /**
   * Clears the stage for a round.
   * @param {string} game
   */
  begin(game) {
    this.#game = game;
    fill(this.#draws);
    fill(this.#advice);
  }

  /**
   * @param {string} words
   * @param {HTMLElement[]} choices
   */
  say(words, ...choices) {
    this.#prompt.className = "prompt";
    this.#prompt.textContent = words;
    fill(this.#choices, ...choices);
  }

  isAsking() {
    return this.#choices.querySelector('[aria-keyshortcuts="n"]') !== null;
  }

  /**
   * Draws the data lines of a reply.
   * @param {string[][]} lines
   */
  show(lines) {
    /** @type {string[]} */
    const advice = [];
    /** @param {string} letter */
    const called = (letter) => ({ y: this.#answers.y, n: this.#answers.n })[letter] ?? letter;
    /** @param {import("./dom.js").Draw} draw */
    const add = (draw) => this.#draws.appendChild(drawn(draw, this.#game)).classList.add("fresh");
    lines.forEach(([keyword, ...fields], at) => {
      const [a, b] = fields;
      const total = lines[at + 1]?.[0] === "TOTAL" ? Number(lines[at + 1][1]) : undefined;
      if (keyword === "DICE") add({ dice: fields.map(Number), total });
      if (keyword === "HOUSE") add({ house: Number(a) });
      if (keyword === "FIRST") advice.push(`First bet: ${signed(Number(b))} chips.`);
      if (keyword === "ODDS") advice.push(`${called(a)} wins ${percent(Number(b))} of the time.`);
      if (keyword === "COACH")
        advice.push(`Coach: "${called(a)}" was better, by ${Math.round(100 * Number(b))} in 100.`);
      if (keyword === "TIMEOUT") advice.push("Time ran out, which counts as no.");
      if (keyword === "TEXT") advice.push(fields.join(" "));
    });
    this.#advice.textContent = advice.join(" ");
  }

  /**
   * @param {string[]} line the words of an ASK line
   * @param {(answer: string) => void} answer
   */
  ask([, key, ...fields], answer) {
const game = gameCalled(this.#game);
const question = game?.questions.find((it) => it.key === key);
const words = question?.prompt.replace(/\{(\d)\}/g, (_, at) => fields[at]) ?? `${key}?`;
const [least, most] = question?.numbers ?? [];
if (most > MOST_BUTTONS) {
      const input = el("input", {
        type: "number",
        min: String(least), max: String(most), value: this.#typed,
        required: "",
        "aria-label": title(key),
      });
      const form = el("form", "row", input, el("button", "primary", title(key)));
      form.onsubmit = (event) => {
        event.preventDefault();
        answer((this.#typed = input.value));
      };
      this.say(words, form);
      input.focus();
      input.select();
    } else if (question?.numbers) {
const numbers = Array.from({ length: most - least + 1 }, (_, at) => least + at);
const label = key === "face" && most <= 6 ? sixSided : String;
this.say(words, ...numbers.map((it) => keyButton(label(it), String(it), () => answer(String(it)), "face")));
} else {
const [y, n] = question?.buttons ?? ["Yes", "No"];
this.#answers = { y, n };
      this.say(
        words,
        ...Object.entries(this.#answers).map(([key, label]) =>
          keyButton(label, key, () => answer(key), "primary"),
        ),
      );
    }
  }

  /**
   * @param {string[]} line the words of a RESULT line
   * @param {HTMLElement[]} choices
   */
  finish([, , verdict, chips], ...choices) {
    this.say(
      `${VERDICTS[verdict]}${chips === "0" ? "" : ` ${signed(Number(chips))} chips`}`,
      ...choices,
    );
    this.#prompt.classList.add(verdict);
  }
}
