/** The games, as the server describes them. */

import { fetchJson } from "./api.js";

/**
 * @typedef {{key: string, prompt: string, numbers: number[] | null, buttons: string[] | null}} Question
 * @typedef {{word: string, title: string, sides: number, has_skill: boolean, is_duel: boolean, has_tables: boolean, description: string, rules: string[], questions: Question[]}} Game
 */

/** @type {Game[]} */
export const GAMES = await fetchJson("/assets/games.json");

/** @param {string} word */
export const gameCalled = (word) => GAMES.find((game) => game.word === word);
