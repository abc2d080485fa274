/** The server writes this module, in `net/web/assets.rs`. It imports each duel's `drawing.js`. */

export const drawings: Record<string, import("../shared/duels.js").Drawing>;
