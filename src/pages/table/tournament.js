/** A tournament in play or over: its standings, who beat whom, and a match to watch. */

import { fetchJson, refetcher } from "../shared/api.js";
import { counted, el, number, rankBadge, refresh, withShare } from "../shared/dom.js";
import { label, nameplate } from "../shared/names.js";
import { Screen } from "../match/screen.js";

/**
 * @typedef {import("./table.js").Seat} Seat
 * @typedef {{name: string, kind: string}} Player
 * @typedef {{seats: (Player & {beat: number[], beat_house: number})[]}} Crosstable
 */

/** As many as one screen holds. The rest are listed below. */
const CROSSED_SEATS = 32;
/** In pixels: a digit in a square, the gap between two squares, and the rest of a row beside them. */
const [DIGIT, SQUARE_GAP, ROW_START] = [11, 2, 385];
const CROSSTABLE_GAP_MS = 1_000;
const HOUSE = { name: "the house", kind: "house" };

/** @type {(one: Player, other: Player) => string} */
const pair = (one, other) => [one.name, one.kind, other.name, other.kind].join(" ");

export class Tournament {
  #list = el("ol");
  /** One seat's wins over another, by their `pair`. @type {Map<string, number>} */
  #beat = new Map();
  /** @type {Seat[]} */
  #seats = [];
  /** The leading seats and their wins, when the squares were last asked for. */
  #scores = "";
  #seatCount = 0;
  #fetchCrosstable;
  #screen;
  standings = el(
    "section",
    { class: "card crosstable", "aria-label": "Standings" },
    this.#list,
    el(
      "p",
      "soft",
      "± may be luck, and so may the gap to a band's best. Pace is per move. A square is the row's wins over that column: ",
      el("span", "key ahead", "ahead"),
      " or ",
      el("span", "key behind", "behind"),
      ".",
    ),
  );

  /** @param {string} code */
  constructor(code) {
    const path = `/api/tables/${code}/crosstable?rows=${CROSSED_SEATS}`;
    this.#fetchCrosstable = refetcher(
      path,
      CROSSTABLE_GAP_MS,
      (/** @type {Crosstable} */ { seats }) => {
        this.#beat = new Map(
          seats.flatMap((one) => seats.map((other, at) => [pair(one, other), one.beat[at]])),
        );
        for (const seat of seats) this.#beat.set(pair(seat, HOUSE), seat.beat_house);
        this.#draw();
      },
    );
    this.#screen = new Screen(
      { class: "stack screen", "aria-label": "A match between leaders" },
      () => fetchJson(`/api/tables/${code}/match`),
      () => "A recent match between leaders",
    );
    this.screen = this.#screen.element;
    addEventListener("resize", () => this.#draw());
  }

  /**
   * Returns the seats that it has no room for.
   * @param {import("./table.js").Table} table
   */
  show({ seats, renamings }) {
    this.#screen.follow(renamings);
    this.#screen.play();
    [this.#seats, this.#seatCount] = [seats.slice(0, CROSSED_SEATS), seats.length];
    const scores = this.#seats.map(({ name, wins }) => `${name} ${wins}`).join();
    if (scores !== this.#scores) this.#fetchCrosstable();
    this.#scores = scores;
    this.#draw();
    return seats.slice(CROSSED_SEATS);
  }

  /** The leading seats that get a column: as many as have room for a name and their figures. */
  #columns() {
    const square =
      SQUARE_GAP + DIGIT * Math.max(2, String(Math.max(0, ...this.#beat.values())).length);
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const scale = Math.max(1, rem / 18);
    const room = this.#list.clientWidth - (innerWidth > 800 ? (ROW_START * rem) / 15 : 0);
    this.standings.style.setProperty("--square", `${square * scale}px`);
    // The other seats' wins together are the widest figure, so they get more than one square's room.
    return this.#seats.slice(0, Math.max(2, Math.floor(room / (square * scale)) - 2));
  }

  /** The columns for wins over those who have none, so that each row adds up. @param {Seat[]} columns */
  #extraColumns(columns) {
    /** @type {(seat: Seat, other: Player) => number} */
    const over = (seat, other) => this.#beat.get(pair(seat, other)) ?? 0;
    const house = {
      heading: "the house",
      whom: HOUSE.name,
      wins: (/** @type {Seat} */ it) => over(it, HOUSE),
    };
    const others = {
      heading: "the rest",
      whom: "the other seats",
      wins: (/** @type {Seat} */ seat) =>
        Math.max(
          0,
          [HOUSE, ...columns].reduce((rest, it) => rest - over(seat, it), seat.wins),
        ),
    };
    const hasHouse = this.#seatCount % 2 === 1 || this.#seats.some(house.wins);
    return [...(hasHouse ? [house] : []), ...(this.#seatCount > columns.length ? [others] : [])];
  }

  #draw() {
    const [seats, columns] = [this.#seats, this.#columns()];
    const extras = this.#extraColumns(columns);
    const names = [
      ...columns.map(({ name }) => el("span", { title: name }, el("bdi", {}, name))),
      ...extras.map((it) => el("span", "extra", el("bdi", {}, it.heading))),
    ];
    const heading = el(
      "li",
      { class: "soft heading", "aria-hidden": "true" },
      el("small", "band", "Band"),
      el("span"),
      el("span"),
      el("span", "wins", "Wins"),
      el("small", {}, "Pace"),
      el("div", "squares", ...names),
    );
    const rows = seats.map((seat, at) => {
      const { rank, band, wins, margin, status, ms_per_move = 0, forfeits } = seat;
      const startsBand = band !== undefined && seats.findIndex((it) => it.band === band) === at;
      const bandMark = startsBand
        ? el("small", { class: "band", title: `Band ${band}` }, band)
        : band === undefined
          ? el("small", { class: "band", title: "Too few matches for a band" }, "–")
          : el("small", "band");
      const conduct = forfeits
        ? el("small", "bad", counted(forfeits, "forfeit"))
        : el("small", "soft", `${number(Math.round(ms_per_move))} ms`);
      const extraSquares = extras.map(({ whom, wins }) => {
        const title = `${label(seat)} beat ${whom} in ${number(wins(seat))}`;
        return el("span", { class: "extra", title }, wins(seat));
      });
      return el(
        "li",
        startsBand ? `${status} new-band` : status,
        bandMark,
        rankBadge(rank),
        nameplate(seat),
        el("span", "wins", el("b", {}, number(wins)), el("small", "soft", ` ±${margin}`)),
        conduct,
        el("div", "squares", ...columns.map((other) => this.#square(seat, other)), ...extraSquares),
      );
    });
    /** @param {number} column */
    const letters = (column) =>
      Math.max(...rows.map((row) => row.children[column].textContent.length));
    const sizes = {
      rows: rows.length,
      columns: names.length + extras.length / 2,
      wins: letters(3),
      pace: letters(4),
    };
    for (const [name, size] of Object.entries(sizes))
      this.standings.style.setProperty(`--${name}`, String(size));
    refresh(this.#list, heading, ...rows);
  }

  /**
   * @param {Seat} seat
   * @param {Seat} other
   */
  #square(seat, other) {
    const [won = 0, lost = 0] = [pair(seat, other), pair(other, seat)].map((it) =>
      this.#beat.get(it),
    );
    if (won + lost === 0) return el("span", seat === other ? "own" : "");
    const title = `${label(seat)} beat ${label(other)} in ${won} of ${won + lost}`;
    const square = el("span", { class: won < lost ? "behind" : "ahead", title }, won);
    return withShare(square, Math.abs(won - lost) / (won + lost));
  }
}
