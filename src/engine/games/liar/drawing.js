/** Liar's dice on the pages: both hands with the bid between them, and the way to bid. */

// The server puts this folder beside those of `src/pages`, which is where these paths lead.
import { button } from "../shared/controls.js";
import { el, percent, sixSided } from "../shared/dom.js";
import { grid, shaded } from "../shared/grid.js";

/**
 * @typedef {import("../shared/dom.js").Child} Child
 * @typedef {import("../shared/duels.js").Drawing} Drawing
 * @typedef {{count: number, face: number}} Bid
 * @typedef {{side: number, deed: {type: string, bid?: Bid}, hands: number[][], counts: number[]}} Event
 * @typedef {{bids: {unseen: number, needed: number, chance: number, chance_for_sixes: number}[]}} Bids
 */

const FACES = [1, 2, 3, 4, 5, 6];
const COUNTS = [...FACES, 7, 8, 9, 10];
const WILD = 6;
/** @type {Event} */
const START = { side: 0, deed: { type: "opens" }, hands: [[], []], counts: [5, 5] };

/** @type {(events: Event[]) => import("../shared/duels.js").Picture} */
export function picture(events) {
  const { side, deed, hands, counts } = events[events.length - 1] ?? START;
  const { type, bid } = deed;
  const shownFor = ["shows", "loses"].includes(type) ? bid : undefined;
  const sides = hands.map((hand, at) => [
    hand.length > 0
      ? el("div", "dice", ...hand.map((face) => die(face, shownFor)))
      : hiddenDice(counts[at]),
  ]);
  const middle = bid
    ? el("p", "bid", el("small", {}, "The bid"), `${bid.count} ×`, sixSided(bid.face))
    : el("p", "bid", el("small", {}, "No bid yet. Sixes are wild."));
  return { mover: type === "bids" ? 1 - side : side, sides, middle };
}

/** @param {number} count */
const hiddenDice = (count) =>
  el(
    "div",
    { class: "dice", role: "img", "aria-label": `Hidden dice: ${count}` },
    ...Array.from({ length: count }, () => el("span", "die hidden")),
  );

/**
 * @param {number} face
 * @param {Bid | undefined} called
 */
function die(face, called) {
  const [element, counts] = [sixSided(face), face === called?.face || face === WILD];
  if (called) element.classList.add(counts ? "counts" : "spare");
  if (called && counts) element.setAttribute("aria-label", `${face}, which counts`);
  return element;
}

/**
 * A count is picked, and then a face. Only what would be a raise can be pressed.
 * @type {NonNullable<Drawing["controls"]>}
 */
export function controls({ buttons }, { picked, pick, answer }) {
  const labels = Object.fromEntries(buttons);
  const allowed = new Set(buttons.map(([request]) => parseInt(request)));
  const counts = COUNTS.map((count) =>
    button(String(count), () => pick(count === picked ? 0 : count), {
      key: picked === 0 ? String(count % 10) : count === picked ? "backspace" : undefined,
      style: "count",
      name: `Count ${count}`,
      isOff: !allowed.has(count),
      isStep: true,
      isPressed: count === picked,
    }),
  );
  const faces = FACES.map((face) =>
    button(sixSided(face), () => answer(`${picked} ${face}`), {
      key: String(face),
      style: "face",
      name: labels[`${picked} ${face}`] ?? `Face ${face}`,
      isOff: !labels[`${picked} ${face}`],
    }),
  );
  const choices = [
    el("div", { class: "counts", role: "group", "aria-label": "How many" }, ...counts),
    el("div", { class: "faces", role: "group", "aria-label": "Which face" }, ...faces),
    button("Liar!", () => answer("liar"), { key: "l", style: "primary", isOff: !labels.liar }),
  ];
  const first = labels.liar ? "Pick how many, or call liar." : "Pick how many to bid.";
  return {
    prompt: picked ? "Now pick the face." : buttons.length > 1 ? first : "Call liar.",
    choices,
  };
}

/** @type {(report: Bids) => [string, ...Child[]]} */
export function odds({ bids }) {
  const counts = [...new Set(bids.map(({ unseen }) => unseen))];
  /** @param {"chance" | "chance_for_sixes"} which */
  const table = (which) =>
    grid(["Their dice", counts], ["Still needed", counts], (unseen, needed) => {
      const chance = bids.find((it) => it.unseen === unseen && it.needed === needed)?.[which];
      return chance === undefined
        ? el("td")
        : shaded(chance < 0.005 ? "<1" : Math.round(100 * chance), chance);
    });
  const example = bids.find(({ unseen, needed }) => unseen === 5 && needed === 2)?.chance ?? 0;
  return [
    "count what is missing",
    el(
      "p",
      {},
      "Take your own dice that fit off the bid: the rest must be among theirs. Sixes are wild, so each die fits one time in three, and a bid on sixes one in six.",
    ),
    el(
      "p",
      {},
      `Say the bid is four threes, and you hold a three and a six. Two more among five dice has a chance of ${percent(example)}.`,
    ),
    el(
      "div",
      "pair",
      el("div", {}, el("b", {}, "Ones to fives, in %"), table("chance")),
      el("div", {}, el("b", {}, "Sixes, in %"), table("chance_for_sixes")),
    ),
    el("p", {}, "No rule is best here: a bid tells of the bidder's dice, and a bluff uses that."),
  ];
}

/** @type {Drawing["kit"]} */
export const kit = {
  given: [
    ["hand.dice", "your dice, lowest first"],
    ["hand.theirs", "how many dice they have"],
    ["hand.bids", 'the bids so far, each with who ("you" or "them"), count and face'],
    ["hand.opponent", "their name"],
    ["hand.notes", "yours to write in, and empty with each new hand"],
    ["last", "the last hand, which also has their dice in shown, and its loser"],
    ["learn(hand)", "If you define this function, it is called after each showdown."],
  ],
  answers: /^(\d{1,9} +\d{1,9}|liar)$/i,
  wanted: '"3 4" bids three fours, and "liar" calls the last bid.',
  idea: "It calls too soon. To trust them more, divide their dice by 1.5 and not by 3.",
  listener,
  position: ({ hand: { dice, theirs, bids } }) => ({
    side: 0,
    deed: { type: "opens", bid: bids[bids.length - 1] },
    hands: [dice, []],
    counts: [dice.length, theirs],
  }),
};

/**
 * It keeps the hand and the last showdown, as the starters do.
 * @type {import("../shared/duels.js").Kit["listener"]}
 */
function listener(shown) {
  /** @type {(opponent: string, dice?: string, theirs?: string) => Record<string, any>} */
  const handOf = (opponent, dice = "", theirs = "0") => ({
    opponent,
    dice: [...dice].map(Number),
    theirs: Number(theirs),
    bids: [],
    shown: [],
    loser: "",
  });
  let [opponent, hand, last] = ["", handOf(""), handOf("")];
  return ([keyword, a, b, c]) => {
    if (keyword === "MATCH") opponent = c;
    if (keyword === "HAND") hand = handOf(opponent, a, b);
    if (keyword === "BID") hand.bids.push({ who: a, count: Number(b), face: Number(c) });
    if (keyword === "SHOWN") hand.shown = [...a].map(Number);
    if (keyword === "LOST") shown((last = Object.assign(hand, { loser: a })));
    return keyword === "ASK" ? { hand: { ...hand, bids: [...hand.bids] }, last } : undefined;
  };
}
