/** The server writes this module, in `net/web/assets.rs`. */

export const games: import("../shared/games.js").Game[];
