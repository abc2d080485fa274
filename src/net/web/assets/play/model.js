/** What the play page knows. All of it follows from the server's lines, so a reload loses none. */

import { counted, percent, signed } from "../shared/dom.js";

/**
 * @typedef {import("./session.js").Line} Line
 * @typedef {{count: number, face: number}} Bid
 * @typedef {{you: number, them: number}} Both
 * @typedef {"you" | "them"} Who
 */

const FACES = ["", "one", "two", "three", "four", "five", "six"];

/** @type {(bid: Bid) => string} */
export const bidInWords = ({ count, face }) =>
  `${count} ${FACES[face]}${count === 1 ? "" : face === 6 ? "es" : "s"}`;

/** @type {(word: string) => string} */
const given = (word) => (word === "-" ? "" : word);

/** @type {(word: string) => number[]} */
const faces = (word) => [...word].map(Number);

/** The words of a STATE line. */
export function whereabouts(words = "STATE - off lobby - - off - -".split(" ")) {
  const [, name, locked, place, game, mode, asked, table, hosted] = words.map(given);
  const [isLocked, isAsked] = [locked, asked].map((word) => word === "on");
  return { name, isLocked, place, game, mode, isAsked, table, hosted };
}

export class Match {
  mode = "";
  /** The seconds for each question, or 0. */
  clock = 0;
  /** What has happened, in sentences. @type {string[]} */
  story = [];
  /** @type {Who} */
  mover;
  /** @type {Both} */
  scores = { you: 0, them: 0 };
  /** The turn in play. */
  turn = { rolls: /** @type {number[]} */ ([]), total: 0, isOver: false };
  /** @type {Both} */
  left = { you: 5, them: 5 };
  hand = { own: /** @type {number[]} */ ([]), shown: /** @type {number[]} */ ([]), theirs: 5 };
  /** @type {(Bid & {who: Who}) | undefined} */
  bid;
  /** @type {{points: number, change: number} | undefined} */
  rating;

  /** @param {string[]} words of a MATCH line */
  constructor([, id, game, opponent, kind, rating, side]) {
    this.id = given(id);
    this.game = game;
    this.opponent = opponent;
    this.kind = kind;
    this.theirRating = given(rating);
    this.mover = side === "first" ? "you" : "them";
    this.story.push(side === "first" ? "You start." : `${opponent} starts.`);
  }

  /** @param {string[]} words */
  take([keyword, a, b, c]) {
    const [who, other] = /** @type {Who[]} */ (a === "you" ? ["you", "them"] : ["them", "you"]);
    /** @type {(deed: string) => undefined} */
    const tell = (deed) => void this.story.push(`${who === "you" ? "You" : this.opponent} ${deed}`);
    switch (keyword) {
      case "TERMS":
        [this.mode, this.clock] = [a, Number(given(b))];
        break;
      case "ROLLED": {
        const rolls = [...(this.turn.isOver ? [] : this.turn.rolls), Number(b)];
        [this.turn, this.mover] = [{ rolls, total: Number(c), isOver: c === "0" }, who];
        if (this.scores[who] + Number(c) >= 100) this.scores[who] += Number(c);
        return tell(c === "0" ? "rolled a 1, and lost the turn." : `rolled a ${b}, for ${c}.`);
      }
      case "HELD":
        [this.scores[who], this.turn.isOver] = [Number(b), true];
        return tell(`held, for a score of ${b}.`);
      case "HAND":
        [this.hand, this.bid] = [{ own: faces(a), shown: [], theirs: Number(b) }, undefined];
        this.story.push(`A new hand: you have ${faces(a).join(" ")}.`);
        break;
      case "BID":
        [this.bid, this.mover] = [{ who, count: Number(b), face: Number(c) }, other];
        return tell(`bid ${bidInWords(this.bid)}.`);
      case "CALLED":
        return tell("called liar!");
      case "SHOWN": {
        const { count, face } = this.bid ?? { count: 0, face: 1 };
        const verdict = `${bidInWords({ count: Number(b), face })} in all, so the bid was ${Number(b) >= count}`;
        this.hand.shown = faces(a);
        this.story.push(`${this.opponent} had ${faces(a).join(" ")}: ${verdict}.`);
        break;
      }
      case "LOST":
        [this.left[who], this.mover] = [Number(b), who];
        return tell(`lost a die: ${b} left.`);
      case "FORFEIT":
        return tell(b === "time" ? "ran out of time." : "left the match.");
      case "RATING":
        this.rating = { points: Number(a), change: Number(b) };
    }
  }
}

export class Round {
  game = "";
  /** @type {import("../shared/dom.js").Draw[]} */
  draws = [];
  /** @type {string[][]} */
  advice = [];
  /** The last one, which may have been answered. @type {Line | undefined} */
  question;
  /** @type {Match | undefined} */
  match;
  /** @type {{verdict: string, chips: number, isRanked: boolean, name: string} | undefined} */
  result;
  wasLate = false;
}

const STARTS_A_ROUND = ["DICE", "ASK", "RESULT"];
const ADVICE = ["FIRST", "ODDS", "COACH", "TEXT"];

export class Model {
  you = whereabouts();
  /** The one in play, or the last. @type {Round | undefined} */
  round;
  /** Whom a match is wanted with, or nothing for the ladder. */
  awaited = "";
  table = { clock: 0, isOver: false };
  /** @type {Line[]} */
  notices = [];

  /** @param {Line} line */
  take(line) {
    const { words } = line;
    const [keyword, a, b, c, d] = words;
    const isNew = STARTS_A_ROUND.includes(keyword) && (!this.round || this.round.result);
    if (isNew || keyword === "MATCH" || keyword === "ROUND") this.round = new Round();
    const round = this.round ?? new Round();
    if (ADVICE.includes(keyword)) round.advice.push(words);
    round.match?.take(words);
    switch (keyword) {
      case "STATE":
        this.you = whereabouts(words);
        round.game ||= this.you.game;
        if (this.you.place === "lobby" && !round.result) this.round = undefined;
        break;
      case "OK":
        if (["join", "leave", "name"].includes(a)) this.round = undefined;
        if (a === "join") this.table = { clock: 0, isOver: false };
        break;
      case "NOTICE":
      case "CHALLENGE":
      case "NOBODY":
        this.notices = [...this.notices.filter((it) => it.words.join() !== words.join()), line];
        break;
      case "WAITING":
        [this.awaited, this.round] = [given(a), undefined];
        this.notices = this.notices.filter((it) => it.words[0] !== "NOBODY");
        break;

      case "ROUND":
        this.table.clock = Number(c);
        break;
      case "OVER":
        this.table.isOver = true;
        break;
      case "MATCH":
        [round.match, round.game] = [new Match(words), b];
        this.notices = this.notices.filter((it) => it.words.join() !== `CHALLENGE,${c},${b}`);
        break;
      case "DICE":
        round.draws.push({ dice: words.slice(1).map(Number) });
        break;
      case "TOTAL":
        Object.assign(round.draws.at(-1) ?? {}, { total: Number(a) });
        break;
      case "HOUSE":
        round.draws.push({ house: Number(a) });
        break;
      case "ASK":
        round.question = line;
        break;
      case "TIMEOUT":
        round.wasLate = true;
        break;
      case "RESULT":
        round.game = a;
        round.result = {
          verdict: b,
          chips: Number(c),
          isRanked: d === "ranked",
          name: this.you.name,
        };
    }
  }

  /** A move makes the advice on the question before it old. */
  clearAdvice() {
    this.round?.advice.splice(0);
  }
}

/**
 * @param {Round} round
 * @param {string[]} buttons what yes and no are called
 */
export function adviceInWords({ advice, wasLate }, [y, n]) {
  /** @type {(letter: string) => string} */
  const called = (letter) => ({ y, n })[letter] ?? letter;
  const sentences = advice.map(([keyword, a, b, ...rest]) => {
    if (keyword === "FIRST") return `First bet: ${signed(Number(b))} chips.`;
    if (keyword === "ODDS") return `${called(a)} wins ${percent(Number(b))} of the time.`;
    if (keyword === "COACH")
      return `Coach: "${called(a)}" was better, by ${Math.round(100 * Number(b))} in 100.`;
    return [a, b, ...rest].join(" ");
  });
  return [...new Set(sentences), wasLate ? "Time ran out, which counts as no." : ""]
    .join(" ")
    .trim();
}

/**
 * The result, and whether it counted.
 * @param {NonNullable<Round["result"]>} result
 */
export function resultInWords({ verdict, chips, isRanked, name }) {
  const headline = { win: "You won!", lose: "You lost." }[verdict] ?? "You are even.";
  const stake = chips === 0 ? "" : ` ${chips > 0 ? "+" : "-"}${counted(Math.abs(chips), "chip")}`;
  const uncounted = name
    ? "Practice: it does not count."
    : "It does not count, since you are a guest.";
  return [headline + stake, isRanked ? `Ranked: it counts for ${name}.` : uncounted];
}
