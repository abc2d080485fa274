/** What the player has to be told, on whichever page they are. */

import { button, redraw } from "../shared/controls.js";
import { el, title } from "../shared/dom.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./messages.js").State["challenges"][number]} Challenge */

/** Goes before the page's title while a challenge stands, for a tab in the background. */
const CHALLENGE_MARK = "Challenge! ";

/** On another page than /play, this leads there. @param {Challenge} challenge */
export const acceptElsewhere = ({ id }) => location.assign(`/play?accept=${id}`);

/** @type {(words: string, ...buttons: import("../shared/dom.js").Child[]) => HTMLElement} */
const notice = (words, ...buttons) =>
  el("div", "notice row spread", el("p", {}, words), el("div", "row small", ...buttons));

/**
 * Gives the oldest challenge that stands, if there is one.
 * @param {Client} client
 * @param {(challenge: Challenge) => unknown} accept
 */
export function challengeNotice(client, accept) {
  const [challenge] = client.isOpen ? client.model.you.challenges : [];
  document.title = (challenge ? CHALLENGE_MARK : "") + document.title.replace(CHALLENGE_MARK, "");
  if (!challenge) return undefined;
  const { id, from, game } = challenge;
  const [yes, no] = accept === acceptElsewhere ? [] : ["c", "d"];
  const box = notice(
    `${from} challenges you to ${title(game)}.`,
    client.isFree && button("Accept", () => accept(challenge), { key: yes }),
    button("Decline", () => client.look(`decline ${id}`), { key: no }),
  );
  // A second challenge looks like the first, but its buttons must not act on the first.
  box.dataset.challenge = String(id);
  return box;
}

export class Notices {
  /** What comes unasked has room kept for it, so that it moves no button. It shows one at a time. */
  #sudden = el("div", { class: "notices sudden", role: "status" });
  /** These come only when the whole page changes anyway. */
  #settled = el("div", { class: "notices", role: "status" });
  elements = [this.#sudden, this.#settled];

  /**
   * @param {Client} client
   * @param {(challenge: Challenge) => unknown} accept
   */
  draw(client, accept) {
    const { model, kept, halt, refusal } = client;
    /** @type {(key: string, words: string) => HTMLElement | undefined} */
    const dismissible = (key, words) => {
      const dismiss = () => client.keep({ dismissed: [...client.kept.dismissed, key] });
      const isShown = words && !kept.dismissed.includes(key);
      return isShown ? notice(words, button("Dismiss", dismiss)) : undefined;
    };
    const sudden = [
      challengeNotice(client, accept),
      client.isSlow && notice("Waiting for the server…"),
      ...model.notices.map((words) => dismissible(words, `From the admin: ${words}`)).reverse(),
      dismissible("ending", model.ending),
    ];
    redraw(this.#sudden, sudden.find(Boolean));
    const newName = `Nobody had the name ${model.newName}, so it is a new player with that secret. If you mistyped, log out and try again.`;
    redraw(
      this.#settled,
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
      dismissible("new_name", model.newName && newName),
    );
  }
}
