/** The guide to writing a bot, and the pages of the manual that it leads to. */

import { request } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";

/** @type {(main: HTMLElement, name: string) => Promise<void>} */
export async function guidePage(main, name) {
  const file = new URL(`../server/${encodeURIComponent(name || "bots")}.html`, import.meta.url);
  // This HTML is the server's own manual, and has nothing that a user wrote.
  const { body } = new DOMParser().parseFromString(
    await (await request(file.href, {})).text(),
    "text/html",
  );
  for (const heading of body.querySelectorAll("h2, h3"))
    heading.id = String(heading.textContent)
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replace(/ /g, "-");
  for (const wide of body.querySelectorAll("pre, table")) wide.setAttribute("tabindex", "0");
  document.title = `${body.querySelector("h1")?.textContent} - Dicehall`;
  fill(main, el("article", "guide", ...body.childNodes));
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}
