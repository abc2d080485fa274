/** The felt on the play page: it draws what the server says, and offers the answers to its questions. */

import { drawn, el, fill, percent, signed, sixSided } from "./dom.js";

/** @type {Record<string, (a: string, b: string) => string>} */
const QUESTIONS = {
  roll: (total) => `You have ${total}. Roll again?`,
  bet: (least, most) => `How much will you bet, ${least} to ${most}?`,
  face: (stake) => `${stake} on which face?`,
  double: (stake) => `Bet ${stake} on one more die?`,
  between: (low, high) => `Will the next die fall between ${low} and ${high}?`,
};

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

export class Felt {
  #game = "";
  /** What yes and no are called at the last question. */
  #answers = { y: "Yes", n: "No" };
  #bet = "10";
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
   * Clears the felt for a round.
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
    const called = (letter) => (letter === "y" ? this.#answers.y : this.#answers.n);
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
  ask([, question, a, b], answer) {
    const words = QUESTIONS[question]?.(a, b) ?? `${question}?`;
    if (question === "bet") {
      const input = el("input", {
        type: "number",
        min: a,
        max: b,
        value: this.#bet,
        required: "",
        "aria-label": "Bet",
      });
      const form = el("form", "row", input, el("button", "primary", "Bet"));
      form.onsubmit = (event) => {
        event.preventDefault();
        answer((this.#bet = input.value));
      };
      this.say(words, form);
      input.focus();
      input.select();
    } else if (question === "face") {
      this.say(
        words,
        ...[..."123456"].map((face) =>
          keyButton(sixSided(Number(face)), face, () => answer(face), "face"),
        ),
      );
    } else {
      this.#answers = question === "roll" ? { y: "Roll", n: "Stick" } : { y: "Yes", n: "No" };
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
