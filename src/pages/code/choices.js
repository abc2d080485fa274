/** What is to be played, in which language, against whom and how often. */

import { fetchJson } from "../shared/api.js";
import { labelled, offer } from "../shared/controls.js";
import { el, number, title } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { local } from "../shared/storage.js";
import { Trouble } from "./connection.js";
import { CODED_GAMES, LANGUAGES } from "./starters.js";

/**
 * @typedef {import("./run.js").Plan} Plan
 * @typedef {"run" | "step" | "exam"} Purpose A step is one round of practice.
 */

/** Each move waits for the network, so as many matches are open at once as the server allows. */
const LANES = 1000;
const MOST_ROUNDS = 100_000;
/** Only the house is played in lanes. The other number puts a bot on the ladder's board. */
const USUAL_ROUNDS = { house: "4000", other: "200" };
const TRIAL_ROUNDS = 3;
const EXAM_MATCHES = 6000;

export class Choices {
  #game = el("select", { "aria-label": "Game" });
  #language = el("select", { "aria-label": "Language" });
  #opponent = el("select", { "aria-label": "Against" });
  #rounds = el("input", { type: "number", min: "1", max: String(MOST_ROUNDS), required: "" });
  #lanes = el("select", { "aria-label": "At once" });
  #table = el("input", { required: "", autocapitalize: "characters", size: "5" });
  #roundsLabel = labelled("Matches", this.#rounds);
  #lanesLabel = labelled("At once", this.#lanes);
  #tableLabel = labelled("Table code", this.#table);
  fields = [
    labelled("Game", this.#game),
    labelled("Language", this.#language),
    labelled("Against", this.#opponent),
    this.#roundsLabel,
    this.#lanesLabel,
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
    offer(
      this.#lanes,
      [LANES, 100, 10, 1].map((lanes) => [String(lanes), number(lanes)]),
      local.get("lanes"),
    );
    this.#lanes.onchange = () => local.set("lanes", this.#lanes.value);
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

  /** @type {(game: string, language: import("./starters.js").Language) => void} */
  choose(game, language) {
    if (game === this.game && language === this.language) return;
    if (!CODED_GAMES.some(({ word }) => word === game))
      throw new Trouble(`That is code for ${game}, which this page does not play.`);
    if (language === "py" && this.fields[1].hidden)
      throw new Trouble("That is Python, which this server's page does not run.");
    if (this.#game.disabled)
      throw new Trouble("That is other code than this run's. Stop it first.");
    [this.#game.value, this.#language.value] = [game, language];
    this.#game.dispatchEvent(new Event("change"));
  }

  /** @param {boolean} isOff */
  disable(isOff) {
    const selects = [this.#game, this.#language, this.#opponent, this.#lanes];
    for (const field of [...selects, this.#rounds, this.#table])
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
    this.#lanesLabel.hidden = !value.startsWith("@");
    this.#rounds.value = value.startsWith("@") ? USUAL_ROUNDS.house : USUAL_ROUNDS.other;
    this.disable(false);
  }

  /**
   * @param {string} code
   * @param {Purpose} purpose
   * @returns {Promise<Omit<Plan, "language">>}
   */
  async plan(code, purpose) {
    const [game, opponent] = [this.game, this.#opponent.value];
    const house = opponent.startsWith("@") ? opponent : "";
    // A duel is practised in a lane, where code that fails forfeits nothing.
    const practice = gameCalled(game)?.is_duel
      ? { request: `play ${game} ${house || "@regular"}`, lanes: 1 }
      : { request: `practice ${game}`, lanes: 0 };
    const [rounds, lanes] = [this.#rounds.valueAsNumber, Number(this.#lanes.value)];
    if (purpose === "step") return { game, code, ...practice, rounds: 1 };
    if (purpose === "exam")
      return {
        game,
        code,
        request: `play ${game} @exam`,
        rounds: EXAM_MATCHES,
        lanes,
        isExam: true,
      };
    if (house) return { game, code, ...practice, rounds, lanes };
    const trial = { ...practice, rounds: TRIAL_ROUNDS };
    const ranked = { game, code, request: `play ${game}`, rounds, lanes: 0, trial };
    if (opponent === "table") {
      const table = await fetchJson(`/api/tables/${encodeURIComponent(this.#table.value.trim())}`);
      if (table.game !== game)
        throw new Trouble(
          `Table ${table.code} plays ${title(table.game)}. Choose that game first.`,
        );
      if (table.state === "over") throw new Trouble(`Table ${table.code} is over.`);
      return { ...ranked, table: table.code, rounds: table.rounds };
    }
    return ranked;
  }
}
