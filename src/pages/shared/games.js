/** The games, as the server describes them. */

import { games } from "../server/games.js";

/**
 * @typedef {{key: string, prompt: string, numbers: number[] | null, buttons: string[] | null}} Question
 * @typedef {{word: string, title: string, alias: string | null, has_bets: boolean, house: {name: string, rating: number | null}[], sides: number, has_skill: boolean, is_duel: boolean, has_tables: boolean, description: string, rules: string[], questions: Question[]}} Game
 */

/** @type {Game[]} */
export const GAMES = games;

/** @param {string} word */
export const gameCalled = (word) =>
  GAMES.find((game) => [game.word, game.alias].includes(word.toLowerCase()));

/**
 * The orders that mean something in a game, or in "all". The first is the usual one.
 * @param {string} word
 */
export function ordersOf(word) {
  const { is_duel = false, has_skill = true, has_bets = true } = gameCalled(word) ?? {};
  const offered = { rating: is_duel, wins: true, rate: true, chips: has_bets, skill: has_skill };
  return Object.entries(offered)
    .filter(([, isOffered]) => isOffered)
    .map(([order]) => order);
}

/** @type {(question: Question, values: (string | number)[]) => string} */
export const promptInWords = ({ prompt }, values) =>
  prompt.replace(/\{(\d)\}/g, (_, at) => String(values[at]));
