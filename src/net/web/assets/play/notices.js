/** What the player has to be told, until they dismiss it. */

import { button, redraw } from "../shared/controls.js";
import { el, title } from "../shared/dom.js";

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
  /** @param {string} key */
  const dismiss = (key) =>
    button("Dismiss", () => client.keep({ dismissed: [...client.kept.dismissed, key] }));
  const nobody = "The wait is over with no match, and nothing is lost.";
  /** @type {{key: string, words: string, accept?: () => unknown}[]} */
  const all = [
    ...model.notices.map((words) => ({ key: words, words: `From the host: ${words}` })),
    ...(model.foundNobody ? [{ key: "no_opponent", words: nobody }] : []),
    ...model.you.challenges.map(({ id, from, game }) => ({
      key: `challenge ${id}`,
      words: `${from} challenges you to ${title(game)}.`,
      accept: model.you.doing === "lobby" ? () => lobby.challenge(game, from) : undefined,
    })),
  ];
  const notices = all
    .filter(({ key }) => !kept.dismissed.includes(key))
    .slice(-SHOWN_NOTICES)
    .map(({ key, words, accept }) =>
      notice(words, accept && button("Accept", accept), dismiss(key)),
    );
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
