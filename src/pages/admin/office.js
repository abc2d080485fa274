/** This browser's login to the teacher's page, and the requests that carry it. */

import { Refusal, request } from "../shared/api.js";
import { local } from "../shared/storage.js";

/** @typedef {Record<string, string | string[] | undefined>} Query */

const KEY = "admin";
const NOT_LOGGED_IN = [401, 403];

export class Office {
  #ended;

  /** @param {(words: string) => void} ended is called when the server turns this browser away */
  constructor(ended) {
    this.#ended = ended;
    // A logout in one tab must blank the others, which may show secrets.
    addEventListener("storage", ({ key, newValue }) => key === KEY && !newValue && ended(""));
  }

  /** @param {string} key of a link */
  async logIn(key) {
    const reply = await request("/api/admin/login", { method: "POST", body: key });
    local.set(KEY, (await reply.json()).token);
  }

  /** Without a network the browser still forgets its token, and the server's copy goes idle. */
  async logOut() {
    const asked = this.ask("logout");
    local.remove(KEY);
    await asked.catch(() => {});
  }

  /** @type {(route: string, query?: Query, body?: Blob) => Promise<any>} */
  async ask(route, query, body) {
    return (await this.#send(route, query, body)).json();
  }

  /** @type {(route: string, query?: Query, body?: Blob) => Promise<Blob>} */
  async fetchFile(route, query, body) {
    return (await this.#send(route, query, body)).blob().catch(() => {
      throw new Refusal("The download was cut short. Try again.");
    });
  }

  /** @type {(route: string, query?: Query, body?: Blob) => Promise<Response>} */
  async #send(route, query = {}, body) {
    const pairs = Object.entries(query).flatMap(([name, values = []]) =>
      [values].flat().map((value) => [name, value]),
    );
    const headers = { "Dicehall-Admin": local.get(KEY) ?? "" };
    try {
      const path = `/api/admin/${route}?${new URLSearchParams(pairs)}`;
      return await request(path, { method: "POST", headers, body });
    } catch (why) {
      if (why instanceof Refusal && NOT_LOGGED_IN.includes(why.status)) this.#ended(why.message);
      throw why;
    }
  }
}
