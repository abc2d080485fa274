/** Opening a table, and running it. */

import { follow } from "../shared/api.js";
import { button, form, labelled, redraw } from "../shared/controls.js";
import { counted, el, title } from "../shared/dom.js";
import { GAMES } from "../shared/games.js";
import { label } from "../shared/names.js";
import { sharedAddress } from "../shared/sharing.js";

/** @type {(value: string, max: string) => HTMLInputElement} */
const numberBox = (value, max) =>
  el("input", { type: "number", min: "1", max, value, required: "" });

export class Hosting {
  #client;
  #game = el(
    "select",
    { "aria-label": "Game" },
    ...GAMES.filter((it) => it.has_tables).map((it) => el("option", { value: it.word }, it.title)),
  );
  #rounds = numberBox("10", "10000");
  #seconds = numberBox("20", "600");
  #opening = el(
    "details",
    {},
    el("summary", {}, "Host a table"),
    form(
      "fields",
      () => this.#open(),
      labelled("Game", this.#game),
      labelled("Rounds", this.#rounds),
      labelled("Seconds", this.#seconds),
      el("button", {}, "Open the table"),
    ),
  );
  #running = el("div", "stack");
  #error = el("p", { class: "error", role: "alert" });
  #followed = { code: /** @type {string | null} */ (null), stop: () => {} };
  /** @type {import("../table/table.js").Table | undefined} */
  #table;
  #isStopping = false;
  section = el(
    "section",
    { class: "card stack", "aria-label": "Hosting" },
    this.#running,
    this.#opening,
    this.#error,
  );

  /** @param {import("./client.js").Client} client */
  constructor(client) {
    this.#client = client;
  }

  async #open() {
    const terms = [this.#game, this.#rounds, this.#seconds].map((field) => field.value).join(" ");
    if (await this.#client.toLobby())
      this.#opening.open = !(await this.#client.send("host", `host ${terms}`));
  }

  draw() {
    const { model, error } = this.#client;
    const { hosted, doing } = model.you;
    if (hosted !== this.#followed.code) {
      this.#followed.stop();
      [this.#table, this.#isStopping] = [undefined, false];
      /** @param {import("../table/table.js").Table} table */
      const show = (table) => ((this.#table = table), this.draw());
      this.#followed = {
        code: hosted,
        stop: hosted ? follow(`/api/tables/${hosted}/events`, show, () => {}) : () => {},
      };
    }
    const isOn = Boolean(hosted) && this.#table?.state !== "over";
    this.#opening.hidden = isOn || doing !== "lobby";
    this.#running.hidden = !this.#table;
    this.section.hidden = !hosted && this.#opening.hidden;
    this.section.classList.toggle("hosts", isOn && doing === "lobby");
    this.#error.textContent = error.part === "host" ? error.words : "";
    redraw(this.#running, ...(this.#table ? this.#controls(this.#table) : []));
  }

  /** @param {import("../table/table.js").Table} table */
  #controls({ code, game, rounds, round, state, seats, url }) {
    const client = this.#client;
    const progress =
      { waiting: "not started", playing: `round ${round} of ${rounds}` }[state] ?? "over";
    const here = seats.filter(({ status }) => state === "over" || status !== "gone");
    /** @param {boolean} isStopping */
    const ask = (isStopping) => ((this.#isStopping = isStopping), this.draw());
    const stop = () => (ask(false), client.send("host", "stop"));
    const isHeld =
      state === "playing" &&
      seats.some(({ kind, status }) => kind === "human" && status === "away");
    const choices = this.#isStopping
      ? [button("Go on", () => ask(false)), button("Yes, end it", stop)]
      : [
          (state === "waiting" || isHeld) &&
            button(
              isHeld ? "Go on without those away" : "Start",
              () => client.send("host", "start"),
              { style: "primary" },
            ),
          button("Stop", () => ask(true)),
        ];
    return [
      el("h2", {}, `You host table ${code}`),
      el("p", {}, `${title(game)}, ${counted(rounds, "round")}: ${progress}.`),
      state !== "over" &&
        el(
          "p",
          {},
          "Players open ",
          el("code", {}, `${sharedAddress(url).host}/play?table=${code}`),
        ),
      el(
        "div",
        "row",
        ...(state === "over" ? [] : choices),
        el("a", { class: "button", href: `/table/${code}`, target: "_blank" }, "Projector"),
      ),
      el("p", "soft", `${counted(here.length, "seat")} taken`),
      el(
        "ul",
        { class: "row", "aria-label": "Who has joined" },
        ...here.map((seat) => el("li", "tag", label(seat))),
      ),
    ];
  }
}
