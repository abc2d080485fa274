/** The server writes this module, in `net/web/assets.rs`. It is by language, and then by game. */

export const starters: Record<string, Record<string, import("../code/starters.js").Starter>>;
