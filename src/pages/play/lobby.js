/** Choosing a game, an opponent or a table. */

import { button, form, labelled, redraw } from "../shared/controls.js";
import { el, title } from "../shared/dom.js";
import { GAMES, gameCalled } from "../shared/games.js";
import { lastOf } from "./messages.js";

/** @type {Record<string, string>} */
const LEVELS = { "@rookie": "easy", "@regular": "fair", "@shark": "hard", "@sleuth": "learns you" };
const LISTED_PLAYERS = 40;

export class Lobby {
  #client;
  #account;
  /** The duel whose opponent is being chosen. */
  #duel = "";
  /** @type {string[]} */
  #online = [];
  #link = new URLSearchParams(location.search);
  #code = el("input", {
    required: "",
    autocomplete: "off",
    autocapitalize: "characters",
    pattern: "\\s*\\w+\\s*",
  });
  #practice = el("input", { type: "checkbox" });
  #coach = el("input", { type: "checkbox" });
  #invitation = el("div");
  #games = el("div");
  #errors = {
    join: el("p", { class: "error", role: "alert" }),
    games: el("p", { class: "error", role: "alert" }),
  };
  section = el(
    "div",
    "stack",
    this.#invitation,
    form(
      "fields",
      () => this.#join(),
      labelled("Table code", this.#code),
      el("button", {}, "Join the table"),
    ),
    this.#errors.join,
    this.#errors.games,
    this.#games,
    el(
      "div",
      "row",
      el("label", "row", this.#practice, "Practice, with hints"),
      el("label", "row", this.#coach, "Coach: point out my mistakes"),
    ),
  );

  /**
   * @param {import("./client.js").Client} client
   * @param {import("./account.js").Account} account
   */
  constructor(client, account) {
    this.#client = client;
    this.#account = account;
    this.#code.value = this.#link.get("table") ?? "";
    this.#practice.onchange = () => client.keep({ isPractice: this.#practice.checked });
    this.#coach.onchange = () => {
      client.keep({ hasCoach: this.#coach.checked });
      client.look(`coach ${this.#coach.checked ? "on" : "off"}`);
    };
  }

  draw() {
    const { model, error, kept } = this.#client;
    [this.#practice.checked, this.#coach.checked] = [kept.isPractice, kept.hasCoach];
    this.section.hidden = model.you.doing !== "lobby" && !(model.you.table && model.table.isOver);
    if (this.section.hidden) this.#duel = "";
    for (const [part, line] of Object.entries(this.#errors))
      line.textContent = error.part === part ? error.words : "";
    this.#acceptFromLink();
    const [game, friend] = [
      gameCalled(this.#link.get("game") ?? ""),
      this.#link.get("friend") ?? "",
    ];
    const accept = () => this.challenge(game?.word ?? "", friend);
    redraw(
      this.#invitation,
      game?.is_duel &&
        /^\S+$/.test(friend) &&
        el(
          "p",
          "notice row spread",
          `${friend} invites you to ${game.title}.`,
          button(`Play ${friend}`, accept),
        ),
    );
    redraw(this.#games, this.#duel ? this.#opponents(this.#duel) : this.#menu());
  }

  /**
   * @param {string} game
   * @param {string} name
   */
  async challenge(game, name) {
    if ((await this.#account.logIn()) && (await this.#client.play(`play ${game} ${name}`, "games")))
      this.#forgetLink();
  }

  /** Accept was tapped on another page, which has led here. */
  #acceptFromLink() {
    const id = Number(this.#link.get("accept"));
    if (!id || !this.#client.isReady || !this.#client.hasLoaded) return;
    this.#forgetLink();
    const challenge = this.#client.model.you.challenges.find((it) => it.id === id);
    if (challenge) this.challenge(challenge.game, challenge.from);
    else this.#client.complain("games", "That challenge has ended.");
  }

  #menu() {
    const choices = GAMES.map(({ word, title, description, is_duel }, at) => {
      const label = el("span", {}, el("strong", {}, title), el("small", {}, description));
      return button(label, () => (is_duel ? this.#choose(word) : this.#play(word)), {
        key: String(at + 1),
      });
    });
    return el("div", { class: "games", role: "group", "aria-label": "Games" }, ...choices);
  }

  /** @param {string} game */
  async #choose(game) {
    this.#duel = game;
    this.draw();
    const { name } = this.#client.model.you;
    const players = (game && lastOf(await this.#client.look("who"), "who")?.players) || [];
    const others = players.filter(([other, kind]) => other !== name || kind === "bot");
    this.#online = [...new Set(others.map(([other]) => other))].slice(0, LISTED_PLAYERS);
    this.draw();
  }

  /** @param {string} game */
  #opponents(game) {
    const { name } = this.#client.model.you;
    const house = gameCalled(game)?.house.map(({ name: bot }, at) =>
      button(`${bot}, ${LEVELS[bot]}`, () => this.#play(`${game} ${bot}`), { key: String(at + 1) }),
    );
    const ladder = async () =>
      (await this.#account.logIn()) && this.#client.play(`play ${game}`, "games");
    const link = `${location.origin}/play?${new URLSearchParams({ game, friend: name ?? "" })}`;
    return el(
      "section",
      { class: "card stack", "aria-label": "Opponents" },
      el(
        "div",
        "row spread",
        el("h2", {}, title(game)),
        button("Back", () => this.#choose(""), { key: "b" }),
      ),
      button("Find an opponent, for a rating", ladder, { key: "f", style: "primary" }),
      el("h3", {}, "Or practise against the house"),
      el("div", "row", ...(house ?? [])),
      el("h3", {}, "Or challenge a friend"),
      this.#online.length > 0 &&
        el(
          "div",
          "row",
          ...this.#online.map((other) => button(other, () => this.challenge(game, other))),
        ),
      el(
        "p",
        "soft",
        ...(name ? ["Send them this link: ", el("code", {}, link)] : ["That needs a name."]),
      ),
      rules(game),
    );
  }

  /** @param {string} what */
  async #play(what) {
    const verb = this.#practice.checked ? "practice" : "play";
    if (await this.#account.logInIfTyped()) this.#client.play(`${verb} ${what}`, "games");
  }

  async #join() {
    const client = this.#client;
    if (!(await this.#account.logIn()) || !(await client.toLobby())) return;
    if (!(await client.send("join", `join ${this.#code.value.trim()}`))) return;
    this.#code.value = "";
    this.#forgetLink();
  }

  #forgetLink() {
    this.#link = new URLSearchParams();
    history.replaceState(null, "", location.pathname);
  }
}

/** @param {string} game */
export const rules = (game) => el("p", "rules", gameCalled(game)?.rules.join(" "));
