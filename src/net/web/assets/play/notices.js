/** What the player has to be told, until they dismiss it. */

import { button, redraw } from "../shared/controls.js";
import { el, title } from "../shared/dom.js";

const CHALLENGE_MS = 60_000;
const SHOWN_NOTICES = 3;

/**
 * @param {HTMLElement} parent
 * @param {import("./client.js").Client} client
 * @param {import("./lobby.js").Lobby} lobby
 */
export function drawNotices(parent, client, lobby) {
  const { model, kept, halt } = client;
  /** @type {(words: string, ...buttons: import("../shared/dom.js").Child[]) => HTMLElement} */
  const notice = (words, ...buttons) =>
    el("div", "notice row spread", el("p", {}, words), el("div", "row small", ...buttons));
  const open = model.notices.filter(
    ({ words, at }) =>
      !kept.dismissed.includes(words.join(" ")) &&
      (words[0] === "NOTICE" || performance.now() - at < CHALLENGE_MS),
  );
  const notices = open.slice(-SHOWN_NOTICES).map(({ words }) => {
    const [keyword, name, game] = words;
    const dismiss = button("Dismiss", () =>
      client.keep({ dismissed: [...client.kept.dismissed, words.join(" ")] }),
    );
    if (keyword === "NOBODY")
      return notice("The wait is over with no match, and nothing is lost.", dismiss);
    if (keyword === "NOTICE") return notice(`From the host: ${words.slice(1).join(" ")}`, dismiss);
    const accept =
      model.you.place === "lobby" && button("Accept", () => lobby.challenge(game, name));
    return notice(`${name} challenges you to ${title(game)}.`, accept, dismiss);
  });
  redraw(
    parent,
    kept.loss &&
      notice(
        kept.loss,
        button("Dismiss", () => client.keep({ loss: "" })),
      ),
    halt &&
      notice(
        kept.loss.startsWith(halt) ? "You are not connected." : halt,
        button("Connect again", () => client.connect()),
      ),
    ...notices,
  );
}
