/** What is to be played, in which language, against whom and how often. */

import { fetchJson } from "../shared/api.js";
import { labelled } from "../shared/controls.js";
import { el, fill, title } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { local } from "../shared/storage.js";
import { Trouble } from "./connection.js";
import { CODED_GAMES, LANGUAGES } from "./starters.js";

/** @typedef {import("./run.js").Plan} Plan */

/** Each move waits for the network, so several matches are played at once. */
const COPIES = 12;
const MOST_ROUNDS = 100_000;
/** The ladder is slower, and this many put a bot on the board. */
const USUAL_ROUNDS = { house: "1000", ranked: "200" };

/** @type {(select: HTMLSelectElement, options: string[][], wanted: string | null) => void} */
function offer(select, options, wanted) {
  fill(select, ...options.map(([value, words]) => el("option", { value }, words)));
  if (options.some(([value]) => value === wanted)) select.value = String(wanted);
}

export class Choices {
  #game = el("select", { "aria-label": "Game" });
  #language = el("select", { "aria-label": "Language" });
  #opponent = el("select", { "aria-label": "Against" });
  #rounds = el("input", { type: "number", min: "1", max: String(MOST_ROUNDS), required: "" });
  #table = el("input", { required: "", autocapitalize: "characters", size: "5" });
  #roundsLabel = labelled("Matches", this.#rounds);
  #tableLabel = labelled("Table code", this.#table);
  fields = [
    labelled("Game", this.#game),
    labelled("Language", this.#language),
    labelled("Against", this.#opponent),
    this.#roundsLabel,
    this.#tableLabel,
  ];

  /**
   * @param {boolean} hasPython
   * @param {() => void} changed is called for another game or language
   */
  constructor(hasPython, changed) {
    const asked = new URLSearchParams(location.search);
    const games = CODED_GAMES.map(({ word }) => [word, title(word)]);
    const languages = Object.entries(LANGUAGES).map(([word, { title }]) => [word, title]);
    offer(this.#game, games, asked.get("game") ?? local.get("game"));
    offer(this.#language, languages.slice(0, hasPython ? 2 : 1), local.get("language"));
    this.fields[1].hidden = !hasPython;
    this.#table.value = asked.get("table") ?? "";
    this.#game.onchange = this.#language.onchange = () => {
      local.set("game", this.game);
      if (hasPython) local.set("language", this.language);
      history.replaceState(null, "", location.pathname);
      this.#offerOpponents(this.#opponent.value);
      changed();
    };
    this.#opponent.onchange = () => this.#offerRest();
    this.#offerOpponents(this.#table.value ? "table" : "@shark");
  }

  get game() {
    return this.#game.value;
  }

  get language() {
    return /** @type {import("./starters.js").Language} */ (this.#language.value);
  }

  /** @param {boolean} isOff */
  disable(isOff) {
    for (const field of [this.#game, this.#language, this.#opponent, this.#rounds, this.#table])
      field.disabled = isOff || Boolean(field.parentElement?.hidden && field.required);
  }

  /** @param {string} wanted */
  #offerOpponents(wanted) {
    const { house = [], is_duel } = gameCalled(this.game) ?? {};
    const [all, ladder] = [
      ["@all", "The first three in turn"],
      ["ladder", "The ladder, for a rating"],
    ];
    const own = is_duel
      ? [...house.map(({ name }) => [name, name]), all, ladder]
      : [["", "The dice"]];
    offer(this.#opponent, [...own, ["table", "A table"]], wanted || "@shark");
    /** @type {ChildNode} */ (this.#roundsLabel.firstChild).textContent = is_duel
      ? "Matches"
      : "Rounds";
    this.#offerRest();
  }

  #offerRest() {
    const { value } = this.#opponent;
    [this.#roundsLabel.hidden, this.#tableLabel.hidden] = [value === "table", value !== "table"];
    this.#rounds.value = value === "ladder" ? USUAL_ROUNDS.ranked : USUAL_ROUNDS.house;
    this.disable(false);
  }

  /**
   * @param {string} code
   * @param {boolean} isStep one round of practice
   * @returns {Promise<Plan>}
   */
  async plan(code, isStep) {
    const [game, opponent] = [this.game, this.#opponent.value];
    const house = opponent.startsWith("@") ? opponent : "";
    const one = { game, code, rounds: 1, copies: 1, isRanked: false };
    if (isStep) return { ...one, request: `practice ${game} ${house}` };
    const [request, isRanked] = [`play ${game} ${house}`, !house];
    if (opponent === "table") {
      const table = await fetchJson(`/api/tables/${encodeURIComponent(this.#table.value.trim())}`);
      if (table.game !== game)
        throw new Trouble(
          `Table ${table.code} plays ${title(table.game)}. Choose that game first.`,
        );
      if (table.state === "over") throw new Trouble(`Table ${table.code} is over.`);
      return { ...one, request, isRanked, table: table.code, rounds: table.rounds };
    }
    // On the ladder a name weighs as one, and a house bot without a rating learns from one connection.
    const learns = gameCalled(game)?.house.some((it) => it.name === house && it.rating === null);
    const rounds = this.#rounds.valueAsNumber;
    const copies = opponent === "ladder" || learns ? 1 : Math.min(COPIES, rounds);
    return { ...one, request, isRanked, rounds, copies };
  }
}
