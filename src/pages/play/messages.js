/** What the server tells the play page. It declares the same types in `protocol/page/`. */

/**
 * @typedef {object} State
 * @property {string | null} name
 * @property {boolean} is_locked
 * @property {boolean} can_lock
 * @property {"lobby" | "solo" | "waiting" | "match" | "table" | "away"} doing
 * @property {string | null} game
 * @property {string | null} mode of a solo round
 * @property {boolean} is_asked
 * @property {Introduction | null} introduction of the match in play
 * @property {string | null} table at which the player has a seat
 * @property {string | null} seat_elsewhere is the table at which another device has it
 * @property {string | null} hosted
 * @property {boolean} is_stopping the hosted table ends after the round in play
 * @property {{id: number, from: string, game: string}[]} challenges
 */

/**
 * @typedef {object} Introduction
 * @property {string | null} id
 * @property {string} game
 * @property {string} opponent
 * @property {string | null} kind of the opponent, or null for the house
 * @property {number | null} rating of the opponent
 * @property {number} side
 * @property {string} mode
 * @property {{secs: number} | null} clock for each question
 * @property {{secs: number}} reserve beyond that, for the whole match
 */

/** @typedef {import("../shared/duels.js").Turn & {key: string, range: number[] | null}} Ask */

/**
 * `at` is when it was said, by this page's clock.
 * @typedef {{at: number} & (
 *   | {type: "state"} & State
 *   | {type: "done" | "clear" | "timeout" | "joined" | "removed" | "table_over"}
 *   | {type: "refused", code: string, words: string}
 *   | {type: "bye", reason: string, words: string}
 *   | {type: "notice" | "advice" | "rating" | "running_score" | "ending", words: string}
 *   | {type: "pass", word: string}
 *   | {type: "rank", rank: number, players: number, wins: number, rounds: number}
 *   | {type: "dice", dice: number[], total: number | null}
 *   | {type: "house", house: number}
 *   | {type: "ask"} & Ask
 *   | {type: "result", game: string, verdict: string, chips: number, mode: string, score: string | null}
 *   | {type: "table_round" | "time_left", seconds: number}
 *   | {type: "sits_out", until: number}
 *   | {type: "waiting", name: string | null}
 *   | {type: "new_name", name: string}
 *   | {type: "match", introduction: Introduction}
 *   | {type: "frame"} & import("../shared/duels.js").Frame
 *   | {type: "seal" | "seed", hex: string}
 * )} Message
 */

/**
 * The last message of a type.
 * @template {Message["type"]} Type
 * @param {Message[] | undefined} messages
 * @param {Type} type
 */
export const lastOf = (messages, type) =>
  /** @type {Extract<Message, {type: Type}> | undefined} */ (
    messages?.filter((it) => it.type === type).pop()
  );
