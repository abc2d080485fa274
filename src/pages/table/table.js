/** One table, for the projector. */

import { fetchJson, followUntilGone } from "../shared/api.js";
import { counted, drawn, el, fill, rankBadge, refresh, title, withShare } from "../shared/dom.js";
import { gameCalled, promptInWords } from "../shared/games.js";
import { nameplate } from "../shared/names.js";
import { lead, podium } from "./podium.js";
import { qrCode, sharedAddress } from "../shared/sharing.js";
import { Tournament } from "./tournament.js";
import { clock, waitingFor } from "./waiting.js";

/**
 * @typedef {{rank: number, name: string, kind: string, wins: number, skill: number | null, status: string, ms_per_move?: number, forfeits?: number, margin?: number, band?: number, rounds: number}} Seat
 * @typedef {import("../shared/dom.js").Draw} Draw
 * @typedef {{key: string, values: number[], yes: number, no: number, missed: number}} Answers
 * @typedef {object} Head
 * @property {string} code
 * @property {string} game
 * @property {string} state
 * @property {string} url
 * @property {number} game_port
 * @property {number} rounds
 * @property {number} round
 * @property {number} played
 * @property {number} renamings
 * @property {number} seconds
 * @property {number | null} seconds_left
 * @property {boolean} waits_for_people
 * @property {Answers[]} answers
 * @property {boolean} answers_are_past
 * @property {Draw[]} draws
 * @property {Draw[]} last_draws
 * @property {{wins: number, needed: number, too_close: boolean} | null} [lead]
 */

/**
 * @typedef {object} SummaryFields
 * @property {number} seat_count
 * @property {Seat[]} leaders
 * @property {number} more_tied
 * @property {Seat[]} deciding
 * @property {number} deciding_count
 */

/**
 * @typedef {Head & {seats: Seat[]}} Table
 * @typedef {Head & SummaryFields} Summary
 */

const LAST_DICE_MS = 4_000;
/** So many leave room to draw everything larger. */
const FEW_SEATS = 12;

/**
 * @param {HTMLElement} main
 * @param {string} code
 */
export async function tablePage(main, code) {
  const [about, middle, aside] = [
    el("div", "stack about"),
    el("div", "middle"),
    el("div", "stack table-side"),
  ];
  const seats = el("ol", { class: "seats", "aria-label": "Seats" });
  const [top, page] = [el("section", "felt table-top", about, middle, aside), el("div")];
  /** @type {Tournament | undefined} */
  let tournament;
  /** Until then, a table that has just ended still shows its last dice. */
  let [podiumAt, timer] = [0, 0];
  /** @param {Table & Summary} table */
  const show = (table) => {
    if (table.state === "playing") podiumAt = Infinity;
    else if (podiumAt === Infinity)
      podiumAt = performance.now() + (table.last_draws.length > 0 ? LAST_DICE_MS : 0);
    const lingers = table.state === "over" && performance.now() < podiumAt;
    clearTimeout(timer);
    if (lingers) timer = setTimeout(() => show(table), podiumAt - performance.now());
    document.title = `Table ${table.code} - Dicehall`;
    if (table.lead !== undefined && table.played > 0 && !tournament) {
      tournament = new Tournament(table.code);
      top.append(tournament.screen);
      top.after(tournament.standings);
    }
    const layout = tournament ? "tournament" : table.seat_count <= FEW_SEATS ? "few" : "";
    page.className = `table-page ${layout} ${table.state}`;
    const [path, { host, hostname }] = [`/play?table=${table.code}`, sharedAddress(table.url)];
    refresh(
      about,
      el("h3", {}, `${title(table.game)}, ${counted(table.rounds, "round")}`),
      el("h1", "code", table.code),
      table.state !== "over" && el("a", { class: "address", href: path }, `Join at ${host}/play`),
      table.state !== "over" &&
        el("p", "bots-address", `Bots and terminals: ${hostname}, port\u00a0${table.game_port}`),
    );
    refresh(middle, ...(lingers ? lastDice(table) : centre(table)));
    const isOn = table.state === "playing" && !tournament;
    refresh(
      aside,
      table.state === "waiting" && qrCode(table.url, path),
      isOn && clock(table),
      isOn && answers(table),
    );
    const others = tournament?.show(table) ?? table.seats;
    refresh(seats, ...others.map((seat) => seatCard(seat, table)));
  };
  fill(page, top, seats);
  const first = await fetchJson(`/api/tables/${code}?summary=true`);
  fill(main, page);
  show(first);
  await followUntilGone(`/api/tables/${code}/events?summary=true`, show);
}

/** @param {Head} table */
const lastDice = ({ last_draws, game }) => [
  el("p", "prompt", "The last round"),
  el("ol", "draws", ...last_draws.map((draw) => drawn(draw, game))),
];

/** @param {Table & Summary} table */
function centre(table) {
  if (table.state === "over")
    return [
      el("h2", {}, `Over after ${counted(table.played, "round")}`),
      podium(table, table.seats),
      lead(table),
    ];
  if (table.state === "waiting")
    return [
      el("p", "prompt", "Waiting for players"),
      el("p", {}, `${counted(table.seat_count, "seat")} taken`),
    ];
  const isDuel = table.lead !== undefined;
  return [
    el("p", "prompt", `Round ${table.round} of ${table.rounds}`),
    !isDuel && el("ol", "draws", ...table.draws.map((draw) => drawn(draw, table.game))),
    el("p", "awaited", waitingFor(table)),
    lastRound(table),
    lead(table),
  ];
}

/** How the class chose, at the last question that is closed. @param {Head} table */
function answers({ answers, answers_are_past, game }) {
  const last = answers[answers.length - 1];
  const question = gameCalled(game)?.questions.find(({ key }) => key === last?.key);
  if (!last || !question?.buttons) return null;
  const { values, yes, no, missed } = last;
  /** @type {(words: string, count: number) => HTMLElement} */
  const bar = (words, count) =>
    withShare(
      el("li", {}, el("span", {}, words), el("b", {}, count)),
      count / Math.max(1, yes + no + missed),
    );
  return el(
    "div",
    { class: "answers", role: "group", "aria-label": "How the class chose" },
    el("h3", {}, `How the class chose${answers_are_past ? " last round" : ""}`),
    el("p", {}, promptInWords(question, values)),
    el(
      "ul",
      {},
      bar(question.buttons[0], yes),
      bar(question.buttons[1], no),
      missed > 0 && bar("Out of time", missed),
    ),
  );
}

/** @param {Head} table */
function lastRound({ last_draws, game }) {
  const draws = last_draws.map((draw) => drawn(draw, game));
  return draws.length > 0 && el("ol", "draws past", el("li", {}, "Last round:"), ...draws);
}

/**
 * @param {Seat} seat
 * @param {Table} table
 */
function seatCard(
  { rank, name, kind, wins, skill, status, ms_per_move, forfeits },
  { state, played },
) {
  const isOver = state === "over";
  const facts = [
    played > 0 && skill !== null && `skill ${skill.toFixed(2)}`,
    played > 0 && ms_per_move !== undefined && `${ms_per_move} ms a move`,
    forfeits && counted(forfeits, "forfeit"),
    !isOver && status,
  ];
  const who = el(
    "div",
    {},
    nameplate({ name, kind }),
    el("small", {}, facts.filter(Boolean).join(", ")),
  );
  const score = el("b", {}, wins, el("span", "unseen", " wins"));
  return el(
    "li",
    `card ${isOver ? "" : status}`,
    played > 0 ? rankBadge(rank) : el("span"),
    who,
    score,
  );
}
