/** The felt: the round, the match or the wait, with what can be done about it. */

import { fetchJson, follow } from "../shared/api.js";
import { button, ignoreTaps, redraw } from "../shared/controls.js";
import { counted, el, ordinal, refresh, title } from "../shared/dom.js";
import { DRAWINGS, transcript } from "../shared/duels.js";
import { rules } from "./lobby.js";
import { resultInWords } from "./model.js";
import { podium } from "../table/podium.js";
import { answers, scene, sealInWords } from "./round.js";
import { clock, waitingFor } from "../table/waiting.js";

/** @typedef {import("../shared/dom.js").Child} Child */
/** @typedef {import("./model.js").Round} Round */

/** The sentences of a match that stay on the page. */
const STORY_LINES = 2;
const NO_TURN = { prompt: "", buttons: [], view: undefined };
const WARNING_SECONDS = 10;
/** A tap this soon after a match has ended was meant for what stood there before. */
const LATE_TAP_MS = 700;

export class Stage {
  #client;
  #table = el("div", "row seated");
  #scene = el("div", "scene");
  #story = el("div", "story");
  #prompt = el("p", "prompt");
  #advice = el("p", "advice");
  #note = el("p");
  #choices = el("div", "row choices");
  #error = el("p", { class: "error", role: "alert" });
  #extras = el("div", "row small extras");
  #seal = el("details", "seal");
  #replay = el("div", "scene");
  #rules = el("div");
  /** What a screen reader says: each new sentence, once. */
  #spoken = el("div", { class: "unseen", role: "log" });
  #timeWarning = el("p", { class: "unseen", role: "alert" });
  /** The box that was last given the focus. @type {unknown} */
  #box;
  /** @type {Round["result"]} */
  #ended;
  #told = { round: /** @type {Round | undefined} */ (undefined), sentences: 0 };
  /** What the player has begun at this question, and forgets at the next. */
  #draft = { question: /** @type {unknown} */ (undefined), picked: 0, isLeaving: false };
  #seat = { key: "", rank: 0, stop: () => {}, words: /** @type {Child[]} */ ([]) };
  section = el(
    "section",
    { class: "felt stage", "aria-label": "The game", tabindex: "-1" },
    el("div", "shown", this.#table, this.#scene, this.#story),
    this.#spoken,
    this.#timeWarning,
    // Whatever comes and goes stands below the buttons, so that it never moves them.
    el(
      "div",
      "asked",
      el("div", { class: "said", "aria-live": "polite" }, this.#prompt, this.#note),
      this.#choices,
      this.#extras,
    ),
    el("div", { "aria-live": "polite" }, this.#advice),
    this.#error,
    this.#replay,
    this.#seal,
    this.#rules,
  );

  /** @param {import("./client.js").Client} client */
  constructor(client) {
    this.#client = client;
    setInterval(() => client.model.round?.match?.clock && this.#drawTop(), 250);
  }

  draw() {
    const { model, error, kept } = this.#client;
    const { you, round } = model;
    const [wasHidden, isNewRound] = [this.section.hidden, round !== this.#told.round];
    this.section.hidden = you.doing === "lobby" && !round;
    if (round?.question !== this.#draft.question)
      this.#draft = { question: round?.question, picked: 0, isLeaving: false };
    if (isNewRound) refresh(this.#replay);
    this.#followTable();
    this.#drawTop();
    refresh(this.#scene, ...(round ? scene(round, you.table ? [] : kept.picked) : []));
    refresh(
      this.#story,
      ...(round?.frames.slice(-STORY_LINES) ?? []).map((it) => el("p", {}, it.caption)),
    );
    this.#speak(round);
    const [words, note, choices] = this.#situation();
    this.#prompt.className = `prompt ${you.table && model.table.isOver ? "" : (round?.result?.verdict ?? "")}`;
    const goOn = () => this.#client.goOn();
    redraw(
      this.#prompt,
      this.#client.isHeld ? button("Go on", goOn, { key: "g", style: "primary" }) : words,
    );
    refresh(this.#note, note);
    refresh(this.#advice, [...new Set(round?.advice)].join(" "));
    refresh(this.#error, error.part === "stage" && error.words);
    this.section.classList.toggle("in-match", Boolean(round?.match && !round.result));
    redraw(this.#choices, ...(this.#client.isBehind && round?.result ? [] : choices));
    if (round?.match && round.result && round.result !== this.#ended)
      ignoreTaps(this.section, LATE_TAP_MS);
    this.#ended = round?.result;
    this.#seal.hidden = !round?.seal;
    if (round?.seal) refresh(this.#seal, ...sealInWords(round));

    redraw(this.#extras, ...this.#otherChoices());
    refresh(this.#rules, you.game && rules(you.game));
    if (this.section.hidden) return;
    if (wasHidden || isNewRound) scrollTo(0, 0);
    if (wasHidden) this.section.focus({ preventScroll: true });
    // A phone's keyboard would cover the game.
    const box = matchMedia("(hover: hover)").matches && this.#choices.querySelector("input");
    if (box && box !== this.#box) {
      box.focus({ preventScroll: true });
      box.select();
    }
    this.#box = box;
  }

  /** @param {Round | undefined} round */
  #speak(round) {
    const draws = round?.draws.map(({ dice, total, house }) =>
      house
        ? `The house has ${house}.`
        : `Rolled ${dice?.join(" and ")}${total ? `, for ${total}` : ""}.`,
    );
    const sentences = round?.match ? round.frames.map((it) => it.caption) : (draws ?? []);
    if (round !== this.#told.round) {
      this.#told = { round, sentences: 0 };
      refresh(this.#spoken);
    }
    this.#spoken.append(...sentences.slice(this.#told.sentences).map((it) => el("p", {}, it)));
    this.#told.sentences = sentences.length;
  }

  /** @returns {[string, string, Child[]]} the prompt, a line under it, and the answers */
  #situation() {
    const client = this.#client;
    const { you, round, table, awaited } = client.model;
    const [headline, counting] = round?.result ? resultInWords(round.result) : ["", ""];
    if (you.table && table.isOver) {
      const { rank } = this.#seat;
      const place = rank === 1 ? "You came first!" : rank ? `You came ${ordinal(rank)}.` : "";
      const verdict = round?.result?.verdict === "win" ? "won" : "lost";
      const last = round?.result ? `You ${verdict} the last round. ${counting}` : "";
      return [`The table is over. ${place}`.trim(), last, []];
    }
    if (you.doing === "away")
      return [
        "You missed the clock.",
        `${headline} ${counting} The table plays on without you.`.trim(),
        [button("Deal me in", () => client.send("stage", "again"), { key: "a", style: "primary" })],
      ];
    if (round?.result) {
      const note = [counting, round.rating, round.runningScore].filter(Boolean).join(" ");
      return [headline, note, you.table ? [] : this.#afterwards(round)];
    }
    if (you.doing === "waiting") {
      const [words, note] = awaited
        ? [`Waiting for ${awaited} to accept.`, "They have a minute."]
        : ["Looking for an opponent.", "It takes ten seconds at most."];
      // The match may begin while the tap is on its way, which is no error.
      const now = button("Play the house now", () => client.look("again"), {
        key: "a",
        style: "primary",
      });
      return [words, note, [!awaited && now]];
    }
    const question = you.is_asked && !client.isBehind && round?.question;
    const own =
      round?.match &&
      DRAWINGS[round.game]?.controls?.(question || NO_TURN, {
        picked: this.#draft.picked,
        pick: (part) => ((this.#draft.picked = part), this.draw()),
        answer: (request) => client.answer(request),
      });
    if (question)
      return [own?.prompt ?? question.prompt, "", own?.choices ?? answers(question, client)];
    if (!round?.match)
      return [round ? "Waiting for the others." : "Waiting for the table.", "", []];
    return [client.isBehind ? "" : "Waiting for their move.", "", own?.choices ?? []];
  }

  /** @param {Round} round */
  #afterwards({ match, game, rating }) {
    const client = this.#client;
    const repeat = () => {
      const { match, game = "", rating: wasLadder } = client.model.round ?? {};
      const verb = match || !client.kept.isPractice ? "play" : "practice";
      client.play(`${verb} ${game} ${match && !wasLadder ? match.opponent : ""}`);
    };
    const show = () =>
      fetchJson(`/api/matches/${client.model.round?.match?.id}`).then(
        (kept) =>
          refresh(
            this.#replay,
            el(
              "p",
              {},
              kept.story.find((/** @type {any} */ it) => it.turning_point)?.turning_point,
            ),
            transcript(kept.story),
            el("a", { href: `/match/${kept.id}` }, "Step through this match"),
          ),
        () => client.complain("stage", "The replay could not be fetched. Try again."),
      );
    const label = !match ? "Again" : rating ? "Next match" : "Rematch";
    const rematch = () => client.play(`play ${game} ${client.model.round?.match?.opponent}`);
    return [
      button(label, repeat, { key: "a", style: "primary" }),
      rating && button("Rematch, unrated", rematch, { key: "m" }),
      match?.id && button("Replay", show, { key: "r" }),
    ];
  }

  /** Leaving may cost a ranked round, so it has no key, and is asked twice. */
  #otherChoices() {
    const client = this.#client;
    const { you, round } = client.model;
    // In a match each of these keeps its place, and is only turned off.
    const isInMatch = Boolean(round?.match && !round.result);
    const canSkip = client.isBehind && !client.isHeld;
    const skip =
      (isInMatch || canSkip) &&
      button("Skip ahead", () => client.skipAhead(), { key: "s", isOff: !canSkip });
    if (you.doing === "lobby" && !isInMatch) return [skip];

    const ask = (/** @type {boolean} */ isLeaving) => (
      (this.#draft.isLeaving = isLeaving),
      this.draw()
    );
    /** @param {boolean} isSure */
    const leave = (isSure) => {
      // The next round may have begun behind the result that is still shown.
      client.skip();
      ask(!isSure && Boolean(this.#isCostly()));
      if (!this.#draft.isLeaving && client.model.you.doing !== "lobby")
        client.send("stage", "leave");
    };
    if (this.#draft.isLeaving && this.#isCostly()) {
      const cost = round?.match
        ? "Leaving loses this match."
        : "Leaving answers no, and settles this round.";
      return [
        el("p", { role: "alert" }, cost),
        button("Stay", () => ask(false)),
        button("Yes, leave", () => leave(true)),
      ];
    }
    const hasHints =
      you.mode === "practice" || (round?.match?.mode === "practice" && round.match.kind === null);
    const label = you.table
      ? "Leave the table"
      : you.doing === "waiting"
        ? "Stop waiting"
        : "Leave";
    return [
      skip,
      hasHints &&
        button("Hint", () => client.answer("hint"), {
          key: "h",
          isOff: !you.is_asked || client.isBehind,
        }),
      button(label, () => leave(false)),
    ];
  }

  #isCostly() {
    const { round } = this.#client.model;
    return round && !round.result && (round.match || round.draws.length > 0);
  }

  #followTable() {
    const { table, name } = this.#client.model.you;
    const key = table
      ? `/api/tables/${table}/summary/events?name=${encodeURIComponent(name ?? "")}`
      : "";
    if (key === this.#seat.key) return;
    this.#seat.stop();
    /** @param {{table: import("../table/table.js").Summary, seat: import("../table/table.js").Seat | null}} event */
    const show = ({ table, seat }) => {
      const progress = {
        waiting: "The host will start soon.",
        playing: `Round ${table.round} of ${table.rounds}.`,
      }[table.state];
      const place =
        seat &&
        table.played > 0 &&
        `You are number ${seat.rank} of ${table.seat_count} at this table, with ${counted(seat.wins, "win")}.`;
      const others = (table.lead === undefined || table.waits_for_people) && waitingFor(table);
      const until = this.#client.model.table.sitsOutUntil;
      const pause =
        table.round < until && `You sit out until round ${until}, for missing the clock.`;
      const words = el("p", {}, [progress, place, pause, others].filter(Boolean).join(" "));
      this.#seat.words = [
        el("span", "code prompt", table.code),
        words,
        clock(table),
        table.state === "over" && podium(table),
      ];
      this.#seat.rank = table.state === "over" && table.played > 0 ? (seat?.rank ?? 0) : 0;
      this.draw();
    };
    this.#seat = { key, rank: 0, words: [], stop: key ? follow(key, show, () => {}) : () => {} };
  }

  /** The table if there is one, the kind of round, and a match's clock. */
  #drawTop() {
    const { you, round } = this.#client.model;
    const [seconds, askedAt] = [
      round?.match?.clock?.secs,
      you.is_asked && !round?.result && round?.question?.at,
    ];
    const deadline = seconds && askedAt ? round?.deadline || askedAt + 1000 * seconds : 0;
    const left = deadline ? Math.max(0, Math.ceil((deadline - performance.now()) / 1000)) : null;
    const isLast = round?.deadline || !round?.match?.reserve.secs;
    const [game, mode] = [you.game || round?.game, round?.match?.mode ?? you.mode];
    const heading =
      !you.table && game && el("h3", {}, [title(game), mode].filter(Boolean).join(", "));

    const copies = this.#seat.words.map((it) => (it instanceof Node ? it.cloneNode(true) : it));
    refresh(this.#table, heading, ...copies, clock({ seconds: seconds ?? 0, seconds_left: left }));
    refresh(
      this.#timeWarning,
      left !== null && left <= WARNING_SECONDS && Boolean(isLast) && "Your time is running out.",
    );
  }
}
