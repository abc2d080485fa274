/** A tournament in play or over: its standings, who beat whom, and a match to watch. */

import { fetchJson, pause, refetcher } from "../shared/api.js";
import { counted, el, number, rankBadge, refresh, withShare } from "../shared/dom.js";
import { measuredBox } from "../shared/measured.js";
import { label, nameplate } from "../shared/names.js";
import { Playback } from "../match/playback.js";

/**
 * @typedef {import("./table.js").Seat} Seat
 * @typedef {{name: string, kind: string}} Player
 * @typedef {{seats: (Player & {beat: number[], beat_house: number})[]}} Crosstable
 */

/** As many as one screen holds. The rest are listed below. */
const CROSSED_SEATS = 32;
const CROSSTABLE_GAP_MS = 1_000;
const BETWEEN_MATCHES_MS = 5_000;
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
  #extraKeys = el("span");
  #fetchCrosstable;
  screen = el("div", {
    class: "stack screen",
    role: "group",
    "aria-label": "A match between leaders",
  });
  standings = el(
    "section",
    { class: "card crosstable", "aria-label": "Standings" },
    this.#list,
    el(
      "p",
      "soft",
      "± may be luck, and so may each gap within a band. Pace is per move. A square is the row's wins over that place: ",
      el("span", "key ahead", "ahead"),
      " or ",
      el("span", "key behind", "behind"),
      ".",
      this.#extraKeys,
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
    this.#playMatches(code);
  }

  /**
   * Returns the seats that it has no room for.
   * @param {import("./table.js").Table} table
   */
  show({ seats }) {
    [this.#seats, this.#seatCount] = [seats.slice(0, CROSSED_SEATS), seats.length];
    const scores = this.#seats.map(({ name, wins }) => `${name} ${wins}`).join();
    if (scores !== this.#scores) this.#fetchCrosstable();
    this.#scores = scores;
    this.#draw();
    return seats.slice(CROSSED_SEATS);
  }

  /** The columns for wins over those who have no row, so that each row adds up. */
  #extraColumns() {
    /** @type {(seat: Seat, other: Player) => number} */
    const over = (seat, other) => this.#beat.get(pair(seat, other)) ?? 0;
    const house = {
      sign: "H",
      whom: HOUSE.name,
      wins: (/** @type {Seat} */ it) => over(it, HOUSE),
    };
    const others = {
      sign: "+",
      whom: "the other seats",
      wins: (/** @type {Seat} */ seat) =>
        Math.max(
          0,
          [HOUSE, ...this.#seats].reduce((rest, it) => rest - over(seat, it), seat.wins),
        ),
    };
    const hasHouse = this.#seatCount % 2 === 1 || this.#seats.some(house.wins);
    return [...(hasHouse ? [house] : []), ...(this.#seatCount > CROSSED_SEATS ? [others] : [])];
  }

  #draw() {
    const [seats, extras] = [this.#seats, this.#extraColumns()];
    const signs = [...seats.map(({ rank }) => rank), ...extras.map(({ sign }) => sign)];
    const heading = el(
      "li",
      { class: "soft heading", "aria-hidden": "true" },
      el("small", "band", "Band"),
      el("span"),
      el("span"),
      el("span", "wins", "Wins"),
      el("small", {}, "Pace"),
      measuredBox("squares", ...signs.map((sign) => el("span", {}, el("span", {}, sign)))),
    );
    const rows = seats.map((seat, at) => {
      const { rank, band, wins, margin, status, ms_per_move = 0, forfeits } = seat;
      const startsBand = band !== undefined && band !== seats[at - 1]?.band;
      const conduct = forfeits
        ? el("small", "bad", counted(forfeits, "forfeit"))
        : el("small", "soft", `${number(Math.round(ms_per_move))} ms`);
      const extraSquares = extras.map(({ whom, wins }) => {
        const title = `${label(seat)} beat ${whom} in ${number(wins(seat))}`;
        return el("span", { class: "extra", title }, el("span", {}, wins(seat)));
      });
      return el(
        "li",
        startsBand ? `${status} new-band` : status,
        el("small", { class: "band", title: startsBand ? `Band ${band}` : "" }, startsBand && band),
        rankBadge(rank),
        nameplate(seat),
        el("span", "wins", el("b", {}, number(wins)), el("small", "soft", ` ±${margin}`)),
        conduct,
        measuredBox("squares", ...seats.map((other) => this.#square(seat, other)), ...extraSquares),
      );
    });
    /** @param {number} column */
    const letters = (column) =>
      Math.max(...rows.map((row) => row.children[column].textContent.length));
    const sizes = { rows: rows.length, columns: signs.length, wins: letters(3), pace: letters(4) };
    for (const [name, size] of Object.entries(sizes))
      this.standings.style.setProperty(`--${name}`, String(size));
    refresh(this.#list, heading, ...rows);
    refresh(this.#extraKeys, ...extras.map(({ sign, whom }) => ` ${sign} is ${whom}.`));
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
    const square = el(
      "span",
      { class: won < lost ? "behind" : "ahead", title },
      el("span", {}, won),
    );
    return withShare(square, Math.abs(won - lost) / (won + lost));
  }

  /** Plays the newest match to its end, however many follow meanwhile. @param {string} code */
  async #playMatches(code) {
    do {
      const match = await fetchJson(`/api/tables/${code}/match`).catch(() => null);
      if (match) {
        const playback = new Playback(match);
        this.screen.replaceChildren(
          el("h3", {}, el("a", { href: `/match/${match.id}` }, "A recent match between leaders")),
          playback.scene,
        );
        await playback.play();
      }
      await pause(BETWEEN_MATCHES_MS);
    } while (this.screen.isConnected);
  }
}
