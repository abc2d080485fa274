/** What the player has to be told. It stays in view, on whichever page they are. */

import { button, redraw } from "../shared/controls.js";
import { el, title } from "../shared/dom.js";

/** @typedef {import("./messages.js").State["challenges"][number]} Challenge */

const SHOWN_NOTICES = 3;
/** Goes before the page's title while a challenge stands, for a tab in the background. */
const CHALLENGE_MARK = "Challenge! ";

/** On another page than /play, this leads there. @param {Challenge} challenge */
export const acceptElsewhere = ({ id }) => location.assign(`/play?accept=${id}`);

/** @type {(words: string, ...buttons: import("../shared/dom.js").Child[]) => HTMLElement} */
const notice = (words, ...buttons) =>
  el("div", "notice row spread", el("p", {}, words), el("div", "row small", ...buttons));

/**
 * @param {import("./client.js").Client} client
 * @param {(challenge: Challenge) => unknown} accept
 */
export function challenges(client, accept) {
  const { challenges } = client.model.you;
  const standing = client.isOpen ? challenges.slice(0, SHOWN_NOTICES) : [];
  const mark = standing.length > 0 ? CHALLENGE_MARK : "";
  document.title = mark + document.title.replace(CHALLENGE_MARK, "");
  return standing.map((challenge) => {
    const { id, from, game } = challenge;
    const box = notice(
      `${from} challenges you to ${title(game)}.`,
      client.isFree && button("Accept", () => accept(challenge)),
      button("Decline", () => client.look(`decline ${id}`)),
    );
    // A second challenge looks like the first, but its buttons must not act on the first.
    box.dataset.challenge = String(id);
    return box;
  });
}

/**
 * @param {HTMLElement} parent
 * @param {import("./client.js").Client} client
 * @param {(challenge: Challenge) => unknown} accept
 */
export function drawNotices(parent, client, accept) {
  const { model, kept, halt, refusal } = client;
  parent.classList.toggle("floating", model.you.challenges.length > 0);
  const newName = `Nobody had the name ${model.newName}, so it is a new player with that secret. If you mistyped, log out and try again.`;
  const all = [
    ...model.notices.map((words) => [words, `From the admin: ${words}`]),
    ["ending", model.ending],
    ["new_name", model.newName && newName],
  ];
  /** @param {string} key */
  const dismiss = (key) => client.keep({ dismissed: [...client.kept.dismissed, key] });
  const notices = all
    .filter(([key, words]) => words && !kept.dismissed.includes(key))
    .slice(-SHOWN_NOTICES)
    .map(([key, words]) =>
      notice(
        words,
        button("Dismiss", () => dismiss(key)),
      ),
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
    refusal && notice(refusal),
    ...notices,
    ...challenges(client, accept),
  );
}
