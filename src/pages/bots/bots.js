/** The starter bots, and the commands that run them against this server. */

import { fetchJson } from "../shared/api.js";
import { labelled } from "../shared/controls.js";
import { el, fill } from "../shared/dom.js";
import { sharedAddress } from "../shared/sharing.js";

/** @typedef {import("../shared/dom.js").Child} Child */

const STARTERS = [
  {
    language: "Python",
    file: "bot.py",
    run: "python3 bot.py",
    needs: "Python 3.9 or later. On Windows, type py for python3",
  },
  { language: "JavaScript", file: "bot.js", run: "node bot.js", needs: "Node.js 18 or later" },
  { language: "Java", file: "Bot.java", run: "java Bot.java", needs: "a JDK, 17 or later" },
  {
    language: "C",
    file: "bot.c",
    run: "cc bot.c -o bot && ./bot",
    needs: "a C compiler on Linux, macOS or WSL",
  },
  { language: "Rust", file: "bot.rs", run: "rustc -O bot.rs && ./bot", needs: "rustc" },
  { language: "Bash", file: "bot.sh", run: "bash bot.sh", needs: "bash 3.2 or later" },
];
const SOME_NAME = "YOURNAME";

/** @type {(words: string) => HTMLElement} */
const code = (words) => el("code", {}, words);

/** A line breaks only between words, and a click selects all of it. @param {string} line */
const command = (line) =>
  el("p", "command", ...line.split(/( )/).map((word) => (word === " " ? word : code(word))));

/** What no name may have, and what any shell might act on. */
const SPECIAL = /[^\p{L}\p{M}\p{N}_.-]+/gu;

/**
 * The name and the secret as one argument of a command, with what has to be said of that. A secret
 * is never altered, so there is no argument if it cannot be quoted.
 * @type {(name: string, secret: string) => {login?: string, note?: string}}
 */
function quoted(name, secret) {
  if (!secret) return { login: name };
  if ([...secret].length < 6 || /\s/.test(secret))
    return { note: "A secret is one word of 6 or more characters." };
  // No way to write a quotation mark works in both bash and PowerShell.
  if (/["'\u2018-\u201e]/.test(secret) || secret.endsWith("\\"))
    return { note: "Choose a secret with no quotation mark, and no \\ at its end." };
  if (secret.search(SPECIAL) < 0) return { login: `"${name} ${secret}"` };
  return {
    login: `'${name} ${secret}'`,
    note: "This secret needs single quotes. On Windows, run the command in PowerShell, not in cmd.",
  };
}

/** @type {(heading: string, ...children: Child[]) => HTMLElement} */
const step = (heading, ...children) => el("li", "card stack", el("h2", {}, heading), ...children);

/** @param {HTMLElement} main */
export async function botsPage(main) {
  document.title = "Write a bot - Dicehall";
  /** @type {{url: string, game_port: number}} */
  const { url, game_port } = await fetchJson("/api/address");
  const { origin, hostname } = sharedAddress(url);
  // Only a URL has brackets around an IPv6 address.
  const server = `${hostname.replace(/[[\]]/g, "")} ${game_port}`;

  const tabs = el("nav", { class: "tabs", "aria-label": "Language" });
  const [save, run, page] = [el("div", "stack"), el("div", "stack"), el("span")];
  const [nameField, secretField] = [
    el("input", { maxlength: "20", autocapitalize: "off", placeholder: SOME_NAME }),
    el("input", { maxlength: "128", autocapitalize: "off", placeholder: "6 or more characters" }),
  ];
  const draw = () => {
    const chosen = STARTERS.find((it) => `#${it.language}` === location.hash) ?? STARTERS[0];
    const { file, needs } = chosen;
    const name = nameField.value.trim().replace(SPECIAL, "_") || SOME_NAME;
    const { login, note } = quoted(name, secretField.value.trim());
    fill(
      tabs,
      ...STARTERS.map(({ language }) => {
        const tab = el("a", { href: `#${language}` }, language);
        if (language === chosen.language) tab.setAttribute("aria-current", "true");
        return tab;
      }),
    );
    fill(
      save,
      el("p", {}, `It is one file, and needs only ${needs}.`),
      el(
        "p",
        "row",
        el("a", { class: "button primary", href: `/${file}`, download: file }, `Download ${file}`),
        "or, in a terminal:",
      ),
      command(`curl -o ${file} ${origin}/${file}`),
    );
    fill(
      run,
      login && command(`${chosen.run} ${server} ${login} 4000 --game liar --house shark`),
      note && el("p", { class: login ? "soft" : "bad", role: "status" }, note),
    );
    fill(page, el("a", { href: `/player/${encodeURIComponent(name)}` }, "Your bot's page"));
  };
  nameField.oninput = secretField.oninput = draw;
  addEventListener("hashchange", draw);
  draw();

  fill(
    main,
    el(
      "div",
      "stack starters",
      el("h1", {}, "Write a bot"),
      el(
        "p",
        {},
        "Each starter plays Liar's dice by one poor rule. Teach it to beat @shark, on your own machine or ",
        el("a", { href: "/code" }, "here in the browser"),
        ".",
      ),
      tabs,
      el(
        "ol",
        "stack",
        step("1. Save the starter", save),
        step(
          "2. Run 4,000 matches",
          el(
            "div",
            "row",
            labelled("Your bot's name", nameField),
            labelled("A secret, to keep it yours", secretField),
          ),
          run,
        ),
        step(
          "3. Read the report",
          el(
            "p",
            {},
            "The run ends with why the bot loses, and whether your last edit helped. ",
            page,
            " shows the same.",
          ),
        ),
        step(
          "4. Edit, and run it again",
          el(
            "p",
            {},
            "Change one thing in ",
            code("decide"),
            ", near the top of the file, and go back to step 2. For a rating, leave out ",
            code("--house shark"),
            ". ",
            el("a", { href: "/guide" }, "The guide"),
            " has ideas, the other games, and the usual mistakes.",
          ),
        ),
      ),
    ),
  );
}
