/** One player's reports, records and matches, live. */

import { fetchJson, followUntilGone, showSeason } from "../shared/api.js";
import { el, fill, refresh } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { nameplate } from "../shared/names.js";
import { careers } from "./careers.js";
import { botsError } from "./error.js";
import { matchList } from "./matches.js";
import { ReportCard } from "./report.js";
import { Reports } from "./reports.js";
import { keepingPlace } from "./scroll.js";

/** @typedef {{name: string, season: string, records: import("./careers.js").Entry[]}} Player */

/**
 * @param {HTMLElement} main
 * @param {string} word the name, as it stands in the path
 */
export async function playerPage(main, word) {
  const [heading, ranked, matches] = [el("h1"), el("div", "stack"), matchList(word)];
  const [reports, card] = [new Reports(word), new ReportCard()];
  /** @type {[Player, unknown]} */
  let [player] = await Promise.all([fetchJson(`/api/players/${word}`), reports.read()]);
  card.compareWith = (label) => reports.compareWith(label);
  const draw = () => {
    const { name, season, records } = player;
    document.title = `${name} - Dicehall`;
    showSeason(season);
    refresh(heading, nameplate({ name }));
    card.draw(reports, records);
    const hasDuels = reports.all.length > 0 || records.some((it) => gameCalled(it.game)?.is_duel);
    refresh(ranked, ...careers(records, hasDuels));
    const counts = [
      ...records.map(({ rounds }) => rounds),
      ...reports.all.flatMap(({ versions }) => versions.map((it) => it.matches + it.unix_time)),
    ];
    matches.notice(
      counts.reduce((sum, it) => sum + it, 0),
      records,
    );
  };
  draw();
  const [error, kind] = [botsError(word), new URLSearchParams(location.search).get("kind")];
  // A person with no duel has no report, and their bot's must not stand in for them.
  const parts =
    kind === "human" && reports.shown?.kind !== kind
      ? [ranked, error, card.element]
      : kind === "human"
        ? [card.element, ranked, error]
        : [error, card.element, ranked];
  fill(main, heading, ...parts, matches.element);
  const redraw = () => keepingPlace(main, draw);
  const stop = reports.follow(card.element, redraw);
  await followUntilGone(`/api/players/${word}/events`, (now) => ((player = now), redraw())).finally(
    stop,
  );
}
