/** The pass with which this page's bots log in, and with which it reaches its saved code. */

import { Refusal } from "../shared/api.js";
import { lastOf } from "../play/messages.js";

export class Pass {
  #client;
  /** @type {Promise<string> | undefined} */
  #word;

  /** @param {import("../play/client.js").Client} client */
  constructor(client) {
    this.#client = client;
  }

  /** A login has one pass at a time, so this ends the last. Bots that it has let in stay. */
  renew() {
    return (this.#word = this.#client.look("pass").then((reply) => {
      const pass = lastOf(reply, "pass");
      if (pass) return pass.word;
      this.#word = undefined;
      throw new Refusal();
    }));
  }

  /**
   * Makes a request with the pass, and again with a newer one if that has ended.
   * @template Reply
   * @param {(word: string) => Promise<Reply>} ask
   */
  async use(ask) {
    const tried = this.#word ?? this.renew();
    try {
      return await ask(await tried);
    } catch (why) {
      if (!(why instanceof Refusal && why.status === 403)) throw why;
      return ask(await (this.#word && this.#word !== tried ? this.#word : this.renew()));
    }
  }
}
