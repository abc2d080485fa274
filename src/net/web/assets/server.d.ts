/** The modules that the server writes, in `assets.rs`. */

declare module "server:games" {
  export const games: import("./shared/games.js").Game[];
}

declare module "server:drawings" {
  export const drawings: Record<string, import("./shared/duels.js").Drawing>;
}
