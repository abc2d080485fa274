/** What the play page knows. All of it follows from the server's messages, so a reload loses none. */

import { counted } from "../shared/dom.js";

/** @typedef {import("./messages.js").Message} Message */

export class Round {
  game = "";
  /** @type {import("../shared/dom.js").Draw[]} */
  draws = [];
  /** @type {import("../shared/duels.js").Frame[]} */
  frames = [];
  /** Sentences about the last move or the open question. @type {string[]} */
  advice = [];
  /** The last one, which may have been answered. @type {Extract<Message, {type: "ask"}> | undefined} */
  question;
  /** @type {import("./messages.js").Introduction | undefined} */
  match;
  /** When the time for that question ends, by this page's clock, once the server has warned of it. */
  deadline = 0;
  /** Sentences, which come only on the ladder and between friends. */
  rating = "";
  runningScore = "";
  seal = "";
  seed = "";
  /** @type {{verdict: string, chips: number, score: string | null, isRanked: boolean, name: string | null} | undefined} */
  result;
}

export class Model {
  /** @type {import("./messages.js").State} */
  you = {
    name: null,
    is_locked: false,
    can_lock: false,
    doing: "lobby",
    game: null,
    mode: null,
    is_asked: false,
    introduction: null,
    table: null,
    seat_elsewhere: null,
    hosted: null,
    is_stopping: false,
    challenges: [],
  };
  /** The one in play, or the last. @type {Round | undefined} */
  round;
  /** Whom a match is wanted with, or null for the ladder. @type {string | null} */
  awaited = null;
  /** Why the last wait, challenge or seat ended with no game, until something else begins. */
  ending = "";
  /** The name that the last login made, if it gave a secret. */
  newName = "";
  table = { clock: 0, isOver: false, sitsOutUntil: 0 };
  /** The admin's words. @type {string[]} */
  notices = [];

  /** @param {Message} message */
  take(message) {
    switch (message.type) {
      case "state":
        return this.#takeState(message);
      case "notice":
        this.notices = [...this.notices.filter((it) => it !== message.words), message.words];
        break;
      case "clear":
        this.round = undefined;
        break;
      case "joined":
        [this.round, this.table] = [undefined, { clock: 0, isOver: false, sitsOutUntil: 0 }];
        break;
      case "table_round":
        [this.round, this.table.clock] = [new Round(), message.seconds];
        break;
      case "sits_out":
        this.table.sitsOutUntil = message.until;
        break;
      case "removed":
        this.ending = "The host has removed you from the table.";
        break;
      case "table_over":
        this.table.isOver = true;
        break;
      case "waiting":
        [this.awaited, this.round, this.ending] = [message.name, undefined, ""];
        break;
      case "new_name":
        this.newName = message.name;
        break;
      case "ending":
        this.ending = message.words;
        break;
      case "match":
        // The state that says so comes only after the first moves, which take time to show.
        if (!this.you.table) [this.you, this.ending] = [{ ...this.you, doing: "match" }, ""];
        this.round = new Round();
        [this.round.match, this.round.game] = [message.introduction, message.introduction.game];
        break;
      case "frame":
        this.#openRound().frames.push(message);
        break;
      case "dice":
      case "house":
        this.#openRound().draws.push(message);
        break;
      case "ask":
        Object.assign(this.#openRound(), { question: message, deadline: 0 });
        break;
      case "time_left":
        this.#openRound().deadline = message.at + 1000 * message.seconds;
        break;
      case "seal":
      case "seed":
        this.#openRound()[message.type] = message.hex;
        break;
      case "running_score":
        if (this.round) this.round.runningScore = message.words;
        break;
      case "advice":
        this.round?.advice.push(message.words);
        break;
      case "timeout":
        this.round?.advice.push("Time ran out, which counts as no.");
        break;
      case "rating":
        this.#openRound().rating = message.words;
        break;
      case "result": {
        const { game, verdict, chips, mode, score } = message;
        const result = { verdict, chips, score, isRanked: mode === "ranked", name: this.you.name };
        Object.assign(this.#openRound(), { game, result });
      }
    }
  }

  /** @param {import("./messages.js").State} state */
  #takeState(state) {
    if (state.doing !== "lobby" && this.you.doing === "lobby") this.ending = "";
    if (state.doing !== "lobby") this.newName = "";
    this.you = state;
    if (!this.round || this.round.result) return;
    this.round.game ||= state.game ?? "";
    // After a reload, the start of a long match may no longer be among the messages.
    this.round.match ??= state.introduction ?? undefined;
    if (state.doing === "lobby") this.round = undefined;
  }

  #openRound() {
    if (!this.round || this.round.result) this.round = new Round();
    return this.round;
  }
}

/**
 * The result, and whether it counted.
 * @param {NonNullable<Round["result"]>} result
 */
export function resultInWords({ verdict, chips, score, isRanked, name }) {
  const by = score ? `, ${score}` : "";
  const headline = { win: `You won${by}!`, lose: `You lost${by}.` }[verdict] ?? "You are even.";
  const stake = chips === 0 ? "" : ` ${chips > 0 ? "+" : "-"}${counted(Math.abs(chips), "chip")}`;
  const uncounted = name
    ? "Practice: it does not count."
    : "It does not count, since you are a guest.";
  return [headline + stake, isRanked ? `Ranked: it counts for ${name}.` : uncounted];
}
