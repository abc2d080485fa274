/** One side of the board: people or bots. */

import {
  counted,
  el,
  fill,
  number,
  ordinal,
  percent,
  rankBadge,
  refresh,
  signed,
} from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { nameplate } from "../shared/names.js";

/**
 * @typedef {{name: string, rounds: number, wins: number}} Counts
 * @typedef {Counts & {rank: number, score: number}} Row
 * @typedef {Counts & {needs: number, rating: number | null}} Qualifier
 * @typedef {{game: string, order: string, league: string, players: number, rows: Row[], qualifying: Qualifier[], has_more: boolean, more_tied: number}} Board
 * @typedef {{name: string, style: string, rank?: number, detail: string, score: string}} Line
 */

/** More lines than this are set smaller, or in two columns. */
const ROOMY_LINES = 12;
/** Rows that glide hide each other, so a busy board keeps its order for this long. */
const STILL_MS = 4_000;

/** @type {Record<string, {show: (score: number) => string, needs: string, meaning: string}>} */
export const ORDERS = {
  wins: {
    show: number,
    needs: "One round takes",
    meaning: "Wins counts the rounds won, so it rewards playing a lot.",
  },
  rate: {
    show: (score) => percent(score, 2),
    needs: "20 rounds take",
    meaning:
      "Rate is the share of wins that a player very likely reaches. After few rounds it is well below the share won.",
  },
  chips: {
    show: signed,
    needs: "One bet takes",
    meaning: "Chips are all that was won in bets, less all that was lost.",
  },
  skill: {
    show: (score) => score.toFixed(2),
    needs: "20 rounds take",
    meaning: "Skill judges the decisions and not the dice. Best play scores 100.",
  },
  rating: {
    show: String,
    needs: "10 matches, or 200 for a bot, take",
    meaning:
      "Rating follows ladder matches. A lead of 100 wins about two in three. The house's bots stay where they are.",
  },
};

/**
 * @param {Board} board
 * @param {{isFirst: boolean, isSearch: boolean}} page
 * @returns {Line[]}
 */
function lines({ game, order, rows, qualifying, has_more }, { isFirst, isSearch }) {
  /** @type {Line[]} */
  const ranked = rows.map(({ rank, name, rounds, wins, score }) => ({
    name,
    rank,
    style: "",
    detail: `${counted(rounds, "round")}, ${percent(wins / rounds)} won`,
    score: ORDERS[order].show(score),
  }));
  const house = order === "rating" && !isSearch ? (gameCalled(game)?.house ?? []) : [];
  for (const { name, rating } of house) {
    if (rating === null) continue;
    // On the first page all three show, as something to aim for.
    const above = rows.filter(({ score }) => score > rating).length;
    const isHere = isFirst || (above > 0 && (above < rows.length || !has_more));
    if (isHere)
      ranked.splice(above, 0, {
        name,
        style: "milestone",
        detail: "the house",
        score: String(rating),
      });
  }
  const waiting = qualifying.map(({ name, needs, rating }) => ({
    name,
    style: "qualifying",
    detail: `qualifying: ${number(needs)} to go`,
    score: order === "rating" && rating !== null ? `${rating}?` : "",
  }));
  return [...ranked, ...waiting];
}

/** Its rows keep their elements, so that they can glide. */
export class League {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #count = el("span", "soft");
  #list = el("ol");
  #invite = el("div", "stack invite");
  #invitation;
  #movedAt = -Infinity;
  #timer = 0;
  /** @type {"empty" | "roomy" | "crowded"} */
  size = "roomy";

  /**
   * @param {string} name
   * @param {HTMLElement} invitation what to offer while it is empty
   */
  constructor(name, invitation) {
    const heading = el("div", "row spread", el("h2", {}, name), this.#count);
    this.#invitation = invitation;
    this.section = el(
      "section",
      { class: "card league", "aria-label": name },
      heading,
      this.#list,
      this.#invite,
    );
  }

  clear() {
    clearTimeout(this.#timer);
    this.#movedAt = -Infinity;
    this.#rows.clear();
    [this.#count, this.#list, this.#invite].forEach((part) => fill(part));
  }

  /**
   * @param {Board} board
   * @param {{isFirst: boolean, isSearch: boolean}} page
   */
  show(board, page) {
    const all = lines(board, page);
    const moves = [...this.#rows.keys()].some((name, at) => name !== all[at]?.name);
    const wait = this.#movedAt + STILL_MS - performance.now();
    clearTimeout(this.#timer);
    if (moves && wait > 0)
      return void (this.#timer = setTimeout(() => this.show(board, page), wait));
    if (moves) this.#movedAt = performance.now();
    const { order, players, rows, qualifying, more_tied } = board;
    const tied =
      more_tied > 0
        ? `; ${number(more_tied)} more tied for ${ordinal(rows[rows.length - 1].rank)}`
        : "";
    this.#count.textContent =
      (qualifying.length > 0 ? `${number(players)} ranked` : counted(players, "player")) + tied;
    const isEmpty = rows.length + qualifying.length === 0;
    const invitation =
      page.isSearch || !page.isFirst
        ? [el("p", {}, page.isSearch ? "No such name here." : "Nobody more.")]
        : [
            el("p", {}, `Nobody yet. ${ORDERS[order].needs} first place.`),
            this.#invitation.cloneNode(true),
          ];
    this.#invite.hidden = !isEmpty;
    refresh(this.#invite, ...invitation);
    this.size = isEmpty ? "empty" : all.length > ROOMY_LINES ? "crowded" : "roomy";
    this.section.className = `card league ${this.size}`;
    this.section.style.setProperty("--count", String(Math.max(1, all.length)));
    this.section.style.setProperty("--half", String(Math.ceil(all.length / 2)));
    this.#arrange(all, board.league === "bots" ? "bot" : "human");
  }

  /** @type {(all: Line[], kind: string) => void} */
  #arrange(all, kind) {
    const before = new Map(
      [...this.#rows.values()].map((item) => [item, [item.offsetLeft, item.offsetTop]]),
    );
    const make = (/** @type {string} */ name) =>
      el(
        "li",
        {},
        el("div"),
        nameplate({ name, kind, isUnmarked: true }),
        el("small"),
        el("b", "score"),
      );
    this.#rows = new Map(all.map(({ name }) => [name, this.#rows.get(name) ?? make(name)]));
    const items = [...this.#rows.values()];
    all.forEach(({ rank, style, detail, score }, at) => {
      const [place, , details, points] = items[at].children;
      items[at].className = style;
      refresh(place, rank !== undefined && rankBadge(rank));
      refresh(details, detail);
      refresh(points, score);
    });
    const shown = this.#list.children;
    if (shown.length === items.length && items.every((item, at) => shown[at] === item)) return;
    fill(this.#list, ...items);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const item of items) {
      const [left, top] = before.get(item) ?? [];
      const start =
        left === undefined
          ? { opacity: 0 }
          : { transform: `translate(${left - item.offsetLeft}px, ${top - item.offsetTop}px)` };
      item.animate([start, { opacity: 1, transform: "none" }], {
        duration: 330,
        easing: "ease-in-out",
      });
    }
  }
}
