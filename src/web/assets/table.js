/** One table, for the projector. */

import { fetchJson, follow } from "./api.js";
import { sharedAddress } from "./board.js";
import {
  counted,
  drawn,
  el,
  fill,
  playerLink,
  rankBadge,
  refresh,
  title,
  withShare,
} from "./dom.js";

/**
 * @typedef {{rank: number, name: string, kind: string, wins: number, skill: number | null, status: string, ms_per_move?: number, forfeits?: number}} Seat
 * @typedef {import("./dom.js").Draw} Draw
 * @typedef {object} Head
 * @property {string} code
 * @property {string} game
 * @property {string} state
 * @property {string} url
 * @property {number} rounds
 * @property {number} round
 * @property {number} played
 * @property {number} seconds
 * @property {number | null} seconds_left
 * @property {Draw[]} draws
 * @property {Draw[]} last_draws
 * @property {{wins: number, needed: number, too_close: boolean} | null} [lead]
 */

/**
 * @typedef {object} Digest
 * @property {number} seat_count
 * @property {Seat[]} leaders
 * @property {number} more_tied
 * @property {Seat[]} deciding
 * @property {number} deciding_count
 */

/**
 * @typedef {Head & {seats: Seat[]}} Table
 * @typedef {Head & Digest} Summary
 */

const SUMMARY_SEATS = 3;

/**
 * What the server's summary would say of a whole table.
 * @param {Table} table
 * @returns {Summary}
 */
function summarise({ seats, ...head }) {
  const leaders = seats.slice(0, SUMMARY_SEATS);
  const deciding = seats.filter(({ status }) => status === "deciding");
  return {
    ...head,
    seat_count: seats.length,
    leaders,
    more_tied: seats.slice(SUMMARY_SEATS).filter(({ rank }) => rank === leaders.at(-1)?.rank)
      .length,
    deciding: deciding.slice(0, SUMMARY_SEATS),
    deciding_count: deciding.length,
  };
}

/**
 * @param {HTMLElement} main
 * @param {string} code
 */
export async function tablePage(main, code) {
  const [about, middle, time] = [el("div", "stack"), el("div", "middle"), el("div")];
  const seats = el("ol", { class: "seats", "aria-label": "Seats" });
  /** @param {Table} table */
  const show = (table) => {
    document.title = `Table ${table.code} - Dicehall`;
    const address = `${sharedAddress(table.url).host}/play`;
    const link = el(
      "a",
      { class: "address", href: `/play?table=${table.code}` },
      `Join at ${address}`,
    );
    refresh(
      about,
      el("h3", {}, `${title(table.game)}, ${counted(table.rounds, "round")}`),
      el("h1", "code", table.code),
      table.state !== "over" && link,
    );
    refresh(middle, ...centre(summarise(table)));
    refresh(time, clock(table));
    refresh(seats, ...table.seats.map((seat) => seatCard(seat, table)));
  };
  show(await fetchJson(`/api/tables/${code}`));
  fill(main, el("section", "felt table-top", about, middle, time), seats);
  follow(`/api/tables/${code}/events`, show);
}

/** @param {Summary} table */
function centre(table) {
  if (table.state === "over")
    return [
      el("h2", {}, `Over after ${counted(table.played, "round")}`),
      podium(table),
      lead(table),
    ];
  if (table.state === "waiting") {
    return [
      el("p", "prompt", "Waiting for players"),
      el("p", {}, `${counted(table.seat_count, "seat")} taken`),
    ];
  }
  return [
    el("p", "prompt", `Round ${table.round} of ${table.rounds}`),
    el("ol", "draws", ...table.draws.map((draw) => drawn(draw, table.game))),
    el("p", {}, waitingFor(table)),
    lastRound(table),
    lead(table),
  ];
}

/** @param {Head} table */
function lead({ lead }) {
  if (!lead) return null;
  const wins = counted(lead.wins, "win");
  return el(
    "p",
    {},
    lead.too_close
      ? `Too close to call: the lead is ${wins}, and one under ${lead.needed} may be luck.`
      : `A clear lead of ${wins}`,
  );
}

/** @param {Head} table */
function lastRound({ last_draws, game }) {
  const draws = last_draws.map((draw) => drawn(draw, game));
  return draws.length > 0 && el("ol", "draws past", el("li", {}, "Last round:"), ...draws);
}

/** @param {Summary} table */
export function waitingFor({ deciding, deciding_count }) {
  const names = deciding.map(({ name, kind }) => (kind === "bot" ? `${name} (bot)` : name));
  const more = deciding_count > names.length ? ` and ${deciding_count - names.length} more` : "";
  return names.length > 0 ? `Waiting for ${names.join(", ")}${more}` : "";
}

/** @param {Pick<Head, "seconds" | "seconds_left">} table */
export function clock({ seconds, seconds_left }) {
  if (seconds_left === null) return null;
  const label = `${counted(seconds_left, "second")} left`;
  return withShare(
    el("div", { class: "clock", role: "timer", "aria-label": label }, seconds_left),
    seconds_left / seconds,
  );
}

/** @param {Summary} table */
export function podium({ leaders, more_tied, played }) {
  const steps = (played > 0 ? leaders : []).map(({ rank, name, wins, skill }) => {
    return el(
      "li",
      {},
      el("strong", {}, name),
      counted(wins, "win") + (skill === null ? "" : `, skill ${skill.toFixed(2)}`),
      rankBadge(rank),
    );
  });
  const tied = played > 0 ? more_tied : 0;
  const list = el("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
  return el(
    "div",
    "middle winners",
    list,
    tied > 0 && `and ${tied} more in place ${leaders.at(-1)?.rank}`,
  );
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
    kind === "bot" && "bot",
    played > 0 && skill !== null && `skill ${skill.toFixed(2)}`,
    played > 0 && ms_per_move !== undefined && `${ms_per_move} ms a move`,
    forfeits && counted(forfeits, "forfeit"),
    !isOver && status,
  ];
  const who = el("div", {}, playerLink(name), el("small", {}, facts.filter(Boolean).join(", ")));
  const score = el("b", {}, wins, el("span", "unseen", " wins"));
  return el(
    "li",
    `card ${isOver ? "" : status}`,
    played > 0 ? rankBadge(rank) : el("span"),
    who,
    score,
  );
}
