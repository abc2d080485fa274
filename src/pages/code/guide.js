/** What stands beside the editor, to explain a game's `decide`. */

import { el } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { kitOf } from "./starters.js";

/** @param {string} game */
export function guideTo(game) {
  const { given, wanted, idea } = kitOf(game);
  const entries = given.flatMap(([name, words]) => [
    el("dt", {}, el("code", {}, name)),
    el("dd", {}, words),
  ]);
  const rules = gameCalled(game)?.rules.map((rule) => el("p", {}, rule)) ?? [];
  return [
    el("p", {}, el("b", {}, "Press Run. Change a line, and run it again. "), idea),
    el("h3", {}, "What decide is given"),
    el("dl", "given", ...entries),
    el("h3", {}, "What it returns"),
    el("p", {}, wanted),
    el("a", { href: "/guide", target: "_blank", class: "link" }, "The guide to writing a bot"),
    el("details", {}, el("summary", {}, "The rules"), ...rules),
  ];
}
