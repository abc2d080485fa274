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
 * @typedef {{rank: number, name: string, kind: string, wins: number, skill: number, status: string}} Seat
 * @typedef {import("./dom.js").Draw} Draw
 * @typedef {object} Table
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
 * @property {Seat[]} seats
 */

const NAMES_IN_A_LINE = 3;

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
    refresh(middle, ...centre(table));
    refresh(time, clock(table));
    refresh(seats, ...table.seats.map((seat) => seatCard(seat, table)));
  };
  show(await fetchJson(`/api/tables/${code}`));
  fill(main, el("section", "felt table-top", about, middle, time), seats);
  follow(`/api/tables/${code}/events`, show);
}

/** @param {Table} table */
function centre(table) {
  if (table.state === "over")
    return [el("h2", {}, `Over after ${counted(table.played, "round")}`), podium(table)];
  if (table.state === "waiting") {
    return [
      el("p", "prompt", "Waiting for players"),
      el("p", {}, `${counted(table.seats.length, "seat")} taken`),
    ];
  }
  return [
    el("p", "prompt", `Round ${table.round} of ${table.rounds}`),
    el("ol", "draws", ...table.draws.map((draw) => drawn(draw, table.game))),
    el("p", {}, waitingFor(table)),
    lastRound(table),
  ];
}

/** @param {Table} table */
function lastRound({ last_draws, game }) {
  const draws = last_draws.map((draw) => drawn(draw, game));
  return draws.length > 0 && el("ol", "draws past", el("li", {}, "Last round:"), ...draws);
}

/** @param {Table} table */
export function waitingFor({ seats }) {
  const names = seats
    .filter(({ status }) => status === "deciding")
    .map(({ name, kind }) => (kind === "bot" ? `${name} (bot)` : name));
  const more = names.length > NAMES_IN_A_LINE ? ` and ${names.length - NAMES_IN_A_LINE} more` : "";
  return names.length > 0 ? `Waiting for ${names.slice(0, NAMES_IN_A_LINE).join(", ")}${more}` : "";
}

/** @param {Table} table */
export function clock({ seconds, seconds_left }) {
  if (seconds_left === null) return null;
  const label = `${counted(seconds_left, "second")} left`;
  return withShare(
    el("div", { class: "clock", role: "timer", "aria-label": label }, seconds_left),
    seconds_left / seconds,
  );
}

/** @param {Table} table */
export function podium({ seats, played }) {
  const steps = seats.slice(0, played > 0 ? 3 : 0).map(({ rank, name, wins, skill }) => {
    return el(
      "li",
      {},
      el("strong", {}, name),
      `${counted(wins, "win")}, skill ${skill.toFixed(2)}`,
      rankBadge(rank),
    );
  });
  const tied = played > 0 ? seats.slice(3).filter(({ rank }) => rank === seats[2].rank).length : 0;
  const list = el("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
  return el(
    "div",
    "middle winners",
    list,
    tied > 0 && `and ${tied} more in place ${seats[2].rank}`,
  );
}

/**
 * @param {Seat} seat
 * @param {Table} table
 */
function seatCard({ rank, name, kind, wins, skill, status }, { state, played }) {
  const isOver = state === "over";
  const facts = [
    kind === "bot" && "bot",
    played > 0 && `skill ${skill.toFixed(2)}`,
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
