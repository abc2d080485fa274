/** Puts the play page together: its parts, and the client that they share. */

import { Account } from "./account.js";
import { showLiveness } from "../shared/api.js";
import { Client } from "./client.js";
import { listenForKeys, redraw } from "../shared/controls.js";
import { el, fill } from "../shared/dom.js";
import { Hosting } from "./hosting.js";
import { Lobby } from "./lobby.js";
import { Notices, acceptElsewhere, challengeNotice } from "./notices.js";
import { Stage } from "./stage.js";

/** @param {HTMLElement} main */
export function playPage(main) {
  document.title = "Play - Dicehall";
  const client = new Client(() => {
    showLiveness(client.isOpen, client.halt ? "Not connected" : undefined);
    // Without its session the page cannot tell who is playing, so it does not say.
    parts.hidden = !client.hasLoaded || Boolean(client.halt);
    parts.disabled = !client.isOpen;
    notices.draw(client, ({ game, from }) => lobby.challenge(game, from));
    for (const part of [account, lobby, hosting, stage]) part.draw();
  }, true);
  const account = new Account(client);
  const [lobby, hosting, stage] = [
    new Lobby(client, account),
    new Hosting(client, account),
    new Stage(client),
  ];
  const notices = new Notices();
  // Whoever comes by a link has a name to give first, and anybody else may just pick a game.
  const lobbyParts = location.search
    ? [lobby.invitation, account.section, lobby.joining, lobby.section]
    : [lobby.invitation, lobby.section, account.section, lobby.joining];
  const parts = el(
    "fieldset",
    { class: "stack", hidden: "" },
    stage.section,
    ...lobbyParts,
    hosting.section,
  );
  fill(main, el("h1", "unseen", "Play"), el("div", "play", ...notices.elements, parts));
  document.body.prepend(account.shortcut);
  listenForKeys(main);
  client.connect();
}

/** On the other pages, a tab that has been playing keeps its name and its round, and is shown challenges. */
export function keepPlaying() {
  const notices = document.body.appendChild(el("div", { class: "notices sudden", role: "status" }));
  const client = new Client(() => redraw(notices, challengeNotice(client, acceptElsewhere)), false);
  client.connect();
}
