/** The teacher's page: how it is entered and left, and its four sections. */

import { Refusal, clearHeader, fetchJson } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { el, fill } from "../shared/dom.js";
import { sharedAddress } from "../shared/sharing.js";
import { ClassList } from "./class.js";
import { housekeeping } from "./housekeeping.js";
import { Lesson } from "./lesson.js";
import { Marks } from "./marks.js";
import { Office } from "./office.js";
import { Slips } from "./slips.js";

/** Somebody who only reads and scrolls keeps their login by telling the server this often. */
const STAY_MS = 60_000;
const SLIPS_ARE_GONE = 'If you had not printed the slips, "Lesson" has a button for new ones.';
const ONLY_HERE =
  "Only this computer can reach the server, so students cannot join yet. " +
  "Close the server's window, and double-click serve-the-network.";

/** @param {HTMLElement} main */
export async function adminPage(main) {
  document.title = "Teacher - Dicehall";
  const key = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  // A new link in the same tab changes only the part after the #, which loads nothing.
  addEventListener("hashchange", () => location.reload());
  addEventListener("pagehide", () => (document.body.hidden = true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  // A file that misses its place would otherwise replace the page, with any secrets on it.
  for (const name of ["dragover", "drop"])
    addEventListener(name, (event) => event.preventDefault());

  const ended = new AbortController();
  let ofLink = "";
  /** @param {string} words */
  const close = (words) => {
    if (ended.signal.aborted) return;
    ended.abort();
    clearHeader();
    const hadSlips = main.querySelector(".slips li");
    fill(main, closed(ofLink || words), hadSlips && el("p", "invite", SLIPS_ARE_GONE));
  };
  const office = new Office(close);
  // A link that was used a moment ago does not matter to a browser that is logged in by it.
  if (key) await office.logIn(key).catch((why) => (ofLink = why.message));
  try {
    await office.ask("stay");
  } catch (why) {
    if (why instanceof Refusal && why.isFinal) return;
    throw why;
  }
  ofLink = "";
  const { url } = await fetchJson("/api/address");
  open(main, office, url, ended.signal, () => close("You have logged out."));
}

/** @param {string} words */
const closed = (words) =>
  el(
    "section",
    { class: "stack invite", role: "alert" },
    el("h1", {}, "The teacher's page is closed"),
    el("p", {}, words),
    el(
      "p",
      "soft",
      "To get in, double-click serve-the-network on the server's computer, even if it is running. " +
        "In a terminal there, this prints a link: ",
      el("code", {}, "dicehall admin link"),
    ),
  );

/** @type {(main: HTMLElement, office: Office, url: string, signal: AbortSignal, left: () => void) => void} */
function open(main, office, url, signal, left) {
  const slips = new Slips(url, signal);
  const lesson = new Lesson(office, slips, signal, () => show("class"));
  const marks = new Marks(office);
  /** @type {Record<string, {title: string, element: HTMLElement, shown?: () => void}>} */
  const sections = {
    lesson: { title: "Lesson", element: lesson.element },
    class: { title: "Class", element: new ClassList(office, slips).element },
    marks: { title: "Marks", element: marks.element, shown: () => marks.load() },
    housekeeping: { title: "Housekeeping", element: housekeeping(office) },
  };
  const tabs = el("nav", { class: "tabs", "aria-label": "Sections" });
  /** @param {string} wanted */
  const show = (wanted) => {
    history.replaceState(null, "", `?show=${wanted}`);
    const links = Object.entries(sections).map(([word, { title, element }]) => {
      element.hidden = word !== wanted;
      const link = el(
        "a",
        { href: `?show=${word}`, ...(word === wanted && { "aria-current": "true" }) },
        title,
      );
      link.onclick = (event) => (event.preventDefault(), show(word));
      return link;
    });
    fill(tabs, ...links);
    sections[wanted].shown?.();
  };
  const logOut = () => slips.mayGo() && (left(), office.logOut());
  const address = sharedAddress(url);
  const isOnlyHere = ["127.0.0.1", "[::1]"].includes(address.hostname);
  fill(
    main,
    el(
      "div",
      "admin stack",
      el("h1", "unseen", "Teacher"),
      el(
        "div",
        "row spread",
        tabs,
        !isOnlyHere && el("p", {}, "Students open ", el("code", {}, `${address.host}/play`)),
        button("Log out", logOut),
      ),
      isOnlyHere && el("p", { class: "card bad", role: "note" }, ONLY_HERE),
      slips.element,
      ...Object.values(sections).map(({ element }) => element),
    ),
  );
  const asked = new URLSearchParams(location.search).get("show") ?? "";
  show(Object.keys(sections).includes(asked) ? asked : "lesson");

  let stayedAt = Date.now();
  const stay = () => {
    if (Date.now() - stayedAt < STAY_MS) return;
    stayedAt = Date.now();
    office.ask("stay").catch(() => {});
  };
  for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, stay, { signal });
}
