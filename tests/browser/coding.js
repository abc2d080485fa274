/** The page on which a bot is written. These run in each browser. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { logIn, press, see } from "./rig.js";

export const PYODIDE = join(import.meta.dirname, "node_modules/pyodide");

export const editor = (page) => page.getByLabel("Your code", { exact: true });
export const outcome = (page) => page.getByLabel("This run");
export const choose = (page, field, value) =>
  page.getByLabel(field, { exact: true }).selectOption(value);

/** Presses a button that is not to be taken for the second half of a double tap. */
export async function tap(page, name) {
  await page.waitForTimeout(320);
  await press(page, name);
}

export async function run(page, code, matches = 1) {
  if (code) await editor(page).fill(code);
  // In Firefox, fill adds to what a number's field holds.
  const count = page.getByLabel(/^(Matches|Rounds)$/);
  if (matches) await count.evaluate((field, value) => (field.value = value), matches);
  await tap(page, "Run");
}

export async function openIn(hall, language, path = "/code") {
  const page = await hall.open(path);
  // Beside other tests, Python may need much of the two minutes that the page gives it to start.
  page.setDefaultTimeout(180_000);
  await choose(page, "Language", language);
  return page;
}

/** Each has its code, its line or 0 for none, and what is said. */
export const MISTAKES = {
  js: [
    ["function decide() {\n  return 1 +* 2;\n}", 2, /SyntaxError/],
    ["function decide(hand) {\n\n  return hand.bid.count;\n}", 3, /TypeError/],
    ['function decide() {\n  if (false) return "liar";\n  return "3" + 1 + " 4";\n}', 3, /"31 4"/],
    ["function decide() {\n  [].at(0);\n}", 0, /returned nothing/],
    ['function decide() {\n  return "1 2\\nsecret stolen";\n}', 2, /which is no answer/],
    ['function decide() {\n  return([1].map(function () {\n    return "x";\n  }));\n}', 2, /"x"/],
    ['function decide() {\n  throw "boom";\n}', 0, /threw "boom"/],
    [
      "function decide() {\n  console.log('kept');\n  while (help())\n    for (let i = 0; i < 9; i++);\n}" +
        "\nfunction help() {\n  let n = 0;\n  do {\n    n++;\n  } while (n < 9);\n  return n;\n}",
      3,
      /loop endless[^]*kept/,
    ],
  ],
  py: [
    ["def decide(hand, last):\n  x = 1\n    return x", 3, /IndentationError/],
    ["def decide(hand, last):\n\n    return hand.bid", 3, /AttributeError.*'bid'/],
    ["def decide(hand, last):\n    if hand:\n        return 3, 4\n    return ''", 3, /"\(3, 4\)"/],
    ["\nfrom __future__ import annotations", 2, /Leave out this import/],
    [
      "deep = lambda n: n and deep(n - 1)\ndef decide(hand, last):\n    deep(70)\n" +
        "    while True:\n        for _ in range(9):\n            print('kept')",
      4,
      /loop endless[^]*kept/,
    ],
    ["def decide(hand, last):\n    if not hand.dice: return 'liar'", 0, /returned nothing/],
    ["def decide(hand, last):\n    return input('Bid? ')", 2, /no keyboard/],
    ["def decide(hand, last):\n    return eval('1 +')", 2, /invalid syntax/],
    [
      "class A:\n    def __str__(self):\n        return f'{self}'\ndef decide(hand, last):\n    print(A())",
      3,
      /calls itself without end/,
    ],
  ],
};

/** The learner fails unless each hand's notes have counted just that hand's calls. */
const LONG_LIVED = {
  js: {
    learner: `let matches = 0;
function decide(hand) {
  hand.notes.calls = (hand.notes.calls ?? 0) + 1;
  return hand.bids.length ? "liar" : "1 2";
}
function learn({ notes, bids, dice, shown, loser }) {
  if (notes.calls !== Math.ceil((bids.length + (bids[0].who === "you")) / 2)) throw notes;
  if ((loser === "you" ? dice : shown).length === 1) console.log("matches", ++matches);
}`,
    crasher: `const decide = (hand) => (hand.bids.length ? "liar" : "1 2"), learn = () => nothing;`,
  },
  py: {
    learner: `matches = 0
def decide(hand, last):
    hand.notes["calls"] = hand.notes.get("calls", 0) + 1
    return "liar" if hand.bids else "1 2"
def learn(hand):
    global matches
    assert hand.notes["calls"] == (len(hand.bids) + (hand.bids[0].who == "you") + 1) // 2
    if len(hand.dice if hand.loser == "you" else hand.shown) == 1:
        matches += 1
        print("matches", matches)`,
    crasher: `decide = lambda hand, last: "liar" if hand.bids else "1 2"\nlearn = lambda hand: 1 / 0`,
  },
};

/** Each way to reach something, which must fail. `HOST` is the test's own listener. */
const ESCAPES = `
const found = [];
const attempt = async (name, reach) => {
  try { if (await reach()) found.push(name); } catch {}
};
const settled = (it) => new Promise((done) => { it.onopen = it.onload = it.onmessage = () => done(true); it.onerror = () => done(false); });
attempt("fetch", () => fetch("http://HOST/fetch", { mode: "no-cors" }));
attempt("own server", () => fetch("SERVER/api/address", { mode: "no-cors" }));
attempt("request", () => { const it = new XMLHttpRequest(); it.open("GET", "http://HOST/request"); it.send(); return settled(it); });
attempt("socket", () => settled(new WebSocket("ws://HOST/socket")));
attempt("events", () => settled(new EventSource("http://HOST/events")));
attempt("script", () => (importScripts("http://HOST/script"), true));
attempt("module", () => import("http://HOST/module"));
attempt("font", () => new FontFace("a", "url(http://HOST/font)").load());
attempt("worker", () => settled(new Worker("data:text/javascript,fetch('http://HOST/worker',{mode:'no-cors'}).then(()=>postMessage(1))")));
attempt("storage", () => localStorage.length + sessionStorage.length + 1);
attempt("database", () => indexedDB.databases());
attempt("page", () => document || parent || postMessage);
attempt("origin", () => origin !== "null");
attempt("control", () => true);
`;

export function testCoding(hall) {
  for (const language of ["js", "py"]) {
    test(`${language}: a visitor runs a bot, changes a line, and is told that it helped`, async () => {
      const page = await openIn(hall, language);
      const starter = await editor(page).inputValue();
      // It wins 1%. A verdict takes three standard errors, which a smaller gap often misses.
      const hopeless = starter
        .replace("/ 3", "/ 3 - 9")
        .replace(/1 (\$?)\{hand.dice\[0\]\}/, "$1{hand.theirs} 6");
      await run(page, hopeless, 100);
      await see(outcome(page), /has won \d+ of 100 against @shark/);
      await run(page, starter, 200);
      await see(outcome(page), /is better than version/);
      await see(outcome(page).locator(".verdict.better"), "Better");
      await page.getByRole("img", { name: /share of wins against @shark/ }).waitFor();
      const link = outcome(page).getByRole("link", { name: "1. @shark" });
      const { winner, players } = await hall.json(
        `/api/matches/${(await link.getAttribute("href")).slice(7)}`,
      );
      assert.equal(players[winner].name, "@shark");
      const { reports } = await hall.json(`/api/players/${players[1 - winner].name}/reports`);
      assert.deepEqual(
        reports[0].versions.map((it) => it.matches),
        [200, 100],
      );
    });

    test(`${language}: a mistake shows its line and its position, and costs no rated match`, async () => {
      const page = await openIn(hall, language);
      await logIn(page, "Ada");
      await choose(page, "Against", "ladder");
      for (const [code, line, words] of MISTAKES[language]) {
        await run(page, code);
        await outcome(page).getByRole("alert").waitFor();
        assert.match(await outcome(page).textContent(), words);
        assert.deepEqual(await page.locator(".faulty").allTextContents(), line ? [`${line}`] : []);
        if (!/Syntax|Indent|import/.test(words.source))
          await see(outcome(page), /hand\.dice = \[\d, /);
      }
      assert.deepEqual((await hall.json("/api/players/Ada")).records, []);
      hall.takeFaults();
    });

    test(`${language}: notes last a hand, variables last until an edit, and a crash costs nothing`, async () => {
      const page = await openIn(hall, language);
      await logIn(page, "Ada");
      const { learner, crasher } = LONG_LIVED[language];
      const lastPrinted = async () => {
        await see(outcome(page), /Version \w+\. Won/);
        return (await outcome(page).getByLabel("Printed").textContent()).trim().split("\n").pop();
      };
      await run(page, learner, 40);
      assert.equal(await lastPrinted(), "matches 40");
      await run(page, "", 20);
      assert.equal(await lastPrinted(), "matches 60");
      await see(outcome(page), "It went on with its variables.");
      await run(page, `${learner}\n`, 10);
      assert.equal(await lastPrinted(), "matches 10");

      await run(page, crasher, 300);
      await see(outcome(page), "This call of learn failed");
      await page.getByRole("group", { name: "You" }).waitFor();
      const { versions } = (await hall.json("/api/players/Ada/reports")).reports[0];
      assert.deepEqual(
        versions.map((it) => it.matches),
        [70],
      );
    });

    test(`${language}: the code reaches no network, no login and no stored code`, async (context) => {
      const heard = [];
      const listener = createServer((_, reply) => reply.end()).on("connection", () =>
        heard.push(1),
      );
      await once(listener.listen(0, "127.0.0.1"), "listening");
      context.after(() => listener.close());
      const escapes = ESCAPES.replaceAll("HOST", `127.0.0.1:${listener.address().port}`).replace(
        "SERVER",
        hall.server.url,
      );
      const page = await openIn(hall, language);
      await logIn(page, "Ada", "opensesame");
      await see(page, "Saved with the name Ada");
      await choose(page, "Game", "twentyone");
      const report = "() => `reached: ${found}.`";
      const code =
        language === "js"
          ? `${escapes}\nfunction decide() { console.log((${report})()); return "n"; }`
          : `import js\nreport = js.eval(${JSON.stringify(escapes + report)})\ndef decide(total):\n    print(report())\n    return "n"`;
      await run(page, code, 300);
      await see(outcome(page), /Version \w+\./);
      assert.match(await outcome(page).textContent(), /Version \w+\. Won/);
      const printed = await outcome(page).getByLabel("Printed").textContent();
      assert.deepEqual([printed.trim().split("\n").pop(), heard], ["reached: control.", []]);
      hall.takeFaults();
    });
  }

  test("code that is slow to load is not taken for an endless loop", async () => {
    const page = await openIn(hall, "js");
    const wait = "for (const end = Date.now() + 6000; Date.now() < end; );";
    await run(page, `${wait}\n${await editor(page).inputValue()}`);
    await see(outcome(page), /Version \w+\./);
    assert.match(await outcome(page).textContent(), /Version \w+\. Won/);
  });

  test("a login that ends while somebody types leaves them typing", async () => {
    const page = await hall.open("/code");
    await editor(page).fill("// one");
    await page.getByLabel("Name", { exact: true }).fill("Ada");
    await page.getByLabel("Secret (optional)").fill("opensesame");
    await page.getByRole("button", { name: "Take this name" }).evaluate((button) => {
      button.click();
      document.querySelector("textarea").focus();
    });
    await see(page, "Saved with the name Ada");
    await page.keyboard.type(", two");
    assert.equal(await editor(page).inputValue(), "// one, two");
  });

  test("the editor indents, undoes, and lets the keyboard out", async () => {
    const page = await hall.open("/code");
    await editor(page).fill("if (a) {");
    for (const key of ["End", "Enter", "b", "Enter", "}", "Enter", "Tab", "c"])
      await page.keyboard.press(key);
    assert.equal(await editor(page).inputValue(), "if (a) {\n  b\n}\n  c");
    assert.equal(await page.locator(".numbers div").count(), 4);
    await page.keyboard.press("Shift+Tab");
    assert.equal(await editor(page).inputValue(), "if (a) {\n  b\n}\nc");
    await page.keyboard.press("Control+z");
    assert.equal(await editor(page).inputValue(), "if (a) {\n  b\n}\n  c");
    const focused = () => page.evaluate("document.activeElement.textContent");
    for (const keys of [
      ["Escape", "Tab"],
      ["Shift+Tab", "Tab"],
    ]) {
      for (const key of keys) await page.keyboard.press(key);
      assert.equal(await focused(), "What changed?");
    }
  });
}
