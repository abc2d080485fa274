/** The last error of a player's bot, live. */

import { fetchOrGiveUp, pause } from "../shared/api.js";
import { el, moment, refresh } from "../shared/dom.js";

const ERROR_GAP_MS = 3_000;

/** @param {string} word */
export function botsError(word) {
  const line = el("p", { role: "status", hidden: "" });
  const look = async () => {
    const { last_error } = await fetchOrGiveUp(`/api/players/${word}/error`);
    line.hidden = !last_error;
    if (!last_error) return;
    const { code, words, unix_time, is_mended } = last_error;
    line.className = is_mended ? "soft" : "card bad";
    refresh(
      line,
      `The bot's last error, ${moment(unix_time)}: `,
      el("code", {}, code),
      ` (${words}).`,
      is_mended && " It has finished a round since.",
    );
  };
  (async () => {
    do await look().catch(() => {});
    while (await pause(ERROR_GAP_MS).then(() => line.isConnected));
  })();
  return line;
}
