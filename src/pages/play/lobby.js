/** Choosing a game, an opponent or a table. */

import { follow } from "../shared/api.js";
import { button, form, ignoreTaps, labelled, redraw } from "../shared/controls.js";
import { el, title } from "../shared/dom.js";
import { GAMES, gameCalled } from "../shared/games.js";
import { sharedAddress } from "../shared/sharing.js";

/** @type {Record<string, string>} */
const LEVELS = { "@rookie": "easy", "@regular": "fair", "@shark": "hard", "@sleuth": "learns you" };
const LISTED_PLAYERS = 40;
/** A tap this soon after a round has ended was meant for the answer that stood there. */
const LATE_TAP_MS = 700;

export class Lobby {
  #client;
  #account;
  /** The duel whose opponent is being chosen. */
  #duel = "";
  /** @type {{url: string, online: {players: {name: string, kind: string}[]}} | undefined} */
  #hall;
  #stopFollowing = () => {};
  /** This is the link that was last copied. */
  #copied = "";
  #link = new URLSearchParams(location.search);
  #code = el("input", {
    required: "",
    autocomplete: "off",
    autocapitalize: "characters",
    pattern: "\\s*\\w+\\s*",
  });
  #practice = el("input", { type: "checkbox" });
  #coach = el("input", { type: "checkbox" });
  invitation = el("div");
  #games = el("div");
  #errors = {
    join: el("p", { class: "error", role: "alert" }),
    games: el("p", { class: "error", role: "alert" }),
  };
  joining = el(
    "div",
    "card stack",
    form(
      "fields",
      () => this.#join(),
      labelled("Table code", this.#code),
      el("button", {}, "Join the table"),
    ),
    this.#errors.join,
  );
  section = el(
    "div",
    "stack",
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
    const isAway = model.you.doing !== "lobby" && !(model.you.table && model.table.isOver);
    if (this.section.hidden && !isAway && model.round) ignoreTaps(this.section, LATE_TAP_MS);
    this.section.hidden = this.joining.hidden = this.invitation.hidden = isAway;
    if (isAway && this.#duel) this.#choose("");
    for (const [part, line] of Object.entries(this.#errors))
      line.textContent = error.part === part ? error.words : "";
    this.#acceptFromLink();
    const [game, friend] = [
      gameCalled(this.#link.get("game") ?? ""),
      this.#link.get("friend") ?? "",
    ];
    const seat = model.you.seat_elsewhere;
    const accept = () => this.challenge(game?.word ?? "", friend);
    redraw(
      this.invitation,
      seat &&
        el(
          "div",
          "notice row spread",
          el(
            "p",
            {},
            `You have a seat at table ${seat} on another device. Moving it here gives up any round that is open there.`,
          ),
          button("Move it here", () => this.#join(seat)),
        ),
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
    const { model, kept } = this.#client;
    // The same keys have just picked a face, and one that is pressed twice must not begin a game.
    const hasKeys = !model.round || kept.picked.length === 0;
    const choices = GAMES.map(({ word, title, description, is_duel }, at) => {
      const label = el("span", {}, el("strong", {}, title), el("small", {}, description));
      return button(label, () => (is_duel ? this.#choose(word) : this.#play(word)), {
        key: hasKeys ? String(at + 1) : undefined,
      });
    });
    return el("div", { class: "games", role: "group", "aria-label": "Games" }, ...choices);
  }

  /** @param {string} game */
  #choose(game) {
    this.#stopFollowing();
    [this.#duel, this.#hall, this.#copied] = [game, undefined, ""];
    const show = (/** @type {any} */ hall) => ((this.#hall = hall), this.draw());
    if (game) this.#stopFollowing = follow("/api/hall/events", show, () => {});
    this.draw();
  }

  /** A page without HTTPS has no `navigator.clipboard`. @param {string} link */
  #copy(link) {
    getSelection()?.selectAllChildren(/** @type {Node} */ (this.#games.querySelector("code")));
    if (document.execCommand("copy")) this.#copied = link;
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
    const others = this.#hall?.online.players.filter((it) => it.name !== name || it.kind === "bot");
    const online = [...new Set(others?.map((it) => it.name))].slice(0, LISTED_PLAYERS);
    const { origin } = this.#hall ? sharedAddress(this.#hall.url) : location;
    const link = `${origin}/play?${new URLSearchParams({ game, friend: name ?? "" })}`;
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
      name
        ? el(
            "div",
            "fields invitation",
            el("p", "soft", "Send them this link: ", el("code", {}, link)),
            button(this.#copied === link ? "Copied" : "Copy", () => this.#copy(link), {
              isStep: true,
            }),
          )
        : el("p", "soft", "That needs a name."),
      // This list changes by itself, so no button stands below it.
      el(
        "div",
        "row friends",
        ...online.map((other) => button(other, () => this.challenge(game, other))),
      ),
      rules(game),
    );
  }

  /** @param {string} what */
  async #play(what) {
    const verb = this.#practice.checked ? "practice" : "play";
    if (await this.#account.logInIfTyped()) this.#client.play(`${verb} ${what}`, "games");
  }

  async #join(code = this.#code.value.trim()) {
    const client = this.#client;
    if (!(await this.#account.logIn()) || !(await client.toLobby())) return;
    if (!(await client.send("join", `join ${code}`))) return;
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
