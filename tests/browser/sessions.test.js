/** The play page through lost networks, reloads, restarts and the admin's actions. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { documentedNginx } from "./nginx.js";
import {
  PHONE,
  RESULT,
  assertOnScreen,
  bot,
  eachWithAHall,
  joinTable,
  logIn,
  press,
  relay,
  see,
} from "./rig.js";

const hall = await eachWithAHall();
const { open, player, admin } = hall;
const asked = (page) => page.locator(".prompt", { hasText: "fall between" }).textContent();
const isAnybody = async (page) => page.getByText("Playing as").isVisible();
/** The page plays as a guest, and has kept nothing of who was there. */
async function assertLoggedOut(page) {
  await see(page, "Live");
  await page.getByLabel("Name", { exact: true }).waitFor();
  assert.doesNotMatch(await stored(page), /Eve|Ada|hunter22|correct-horse/);
  assert.ok(!(await isAnybody(page)));
}
const stored = (page) =>
  page.evaluate(
    "JSON.stringify([sessionStorage, localStorage, [...document.querySelectorAll('input')].map((it) => it.value)])",
  );

test("a silent network is noticed, and the round and the seat are there after it", async () => {
  const [network, host] = [await relay(hall.server.url), await bot(hall.server, "")];
  const [solo, seated] = [
    await player("Eve", { url: network.url }),
    await player("Ada", { url: network.url }),
  ];
  await press(solo, /^Between/);
  const question = await asked(solo);
  await joinTable(seated, (await host("host between 2 5"))[2]);
  await see(seated, "The host will start soon");
  network.silence();
  await host("start");
  await press(solo, "No");
  await solo.getByText("Reconnecting").waitFor({ timeout: 10_000 });
  network.restore();
  // The table's clock runs, so the seated page cannot wait for the other to come back.
  await Promise.all([see(solo, "Live"), press(seated, "No")]);
  assert.equal(await asked(solo), question);
  await press(solo, "No");
  await see(solo, "it counts for Eve");
  await see(seated, "The table is over");
  assert.deepEqual([await hall.rounds("Eve"), await hall.rounds("Ada")], [1, 2]);
  network.cut();
});

test("a reload, another page and a new tab leave all as it was", async () => {
  const page = await player("Eve");
  await page.getByLabel("Practice").check();
  await press(page, /^Between/);
  const question = await asked(page);
  await page.reload();
  assert.equal(await asked(page), question);
  await page.getByRole("link", { name: "Odds" }).click();
  await page.getByRole("link", { name: "Play" }).click();
  await press(page, "No");
  await see(page, "Practice: it does not count");
  assert.ok(await page.getByLabel("Practice").isChecked());
  await page.getByLabel("Keep me logged in").check();
  await page.goto("about:blank");
  const tab = await page.context().newPage();
  await tab.goto(`${hall.server.url}/play`);
  await tab.getByLabel("New secret").fill("hunter22");
  await press(tab, "Lock this name");
  await see(tab, "Change secret");
  const token = await tab.evaluate("sessionStorage.session");
  assert.ok(!hall.server.log().includes(token) && !(await stored(tab)).includes("hunter22"));
  await page.goto(`${hall.server.url}/play`);
  await see(tab, "moved to another tab");
  assert.ok(!(await isAnybody(tab)));
});

test("a restart says what became of the round, and logs nobody in", async () => {
  const [page, typist] = [await player("Eve"), await open("/play")];
  await typist.getByLabel("Name", { exact: true }).fill("Bo");
  await typist.getByLabel("Secret (optional)").fill("half-a");
  for (const [signal, words] of [
    ["SIGTERM", "was open counts for nothing"],
    ["SIGKILL", "The server was restarted. A round that was open counts for nothing."],
  ]) {
    await press(page, /^Between/);
    await asked(page);
    await hall.restart(signal);
    await see(page, words);
    await see(page, "Live");
    await page.reload();
    await see(page, words);
    await assertLoggedOut(page);
    await logIn(page, "Eve");
    await see(page, "Playing as");
  }
  await press(page, /^Between/);
  await asked(page);
  assert.equal(await page.locator(".notice").count(), 0);
  await see(typist, "Live");
  assert.ok((await hall.json("/api/players/Bo")).error);
  assert.equal(await hall.rounds("Eve"), 0);
});

test("an idle time-out says how the round was settled", async () => {
  await hall.restart("SIGKILL", "--idle-timeout", "8");
  const page = await player("Eve");
  await press(page, /^Between/);
  await see(page, /away for too long.*settled as a \w+, and counted/);
  assert.ok(!(await isAnybody(page)));
  await press(page, "Connect again");
  await assertLoggedOut(page);
  assert.equal(await hall.rounds("Eve"), 1);
});

test("a session that ended while its page was elsewhere is not begun again", async () => {
  const [locked, revived] = [await player("Ada", { secret: "hunter22" }), await player("Eve")];
  const copy = await locked.context().newPage();
  const kept = await locked.evaluate("JSON.stringify(sessionStorage)");
  await copy.addInitScript(`Object.assign(sessionStorage, ${kept})`);
  await copy.goto(`${hall.server.url}/play`);
  await see(locked, "moved to another tab");
  await Promise.all([copy.close(), revived.goto("about:blank")]);
  const observer = await bot(hall.server, "");
  while ((await observer("who"))[2] !== "1") await locked.waitForTimeout(500);
  await Promise.all([press(locked, "Connect again"), revived.goBack()]);
  for (const page of [locked, revived]) {
    await see(page, "You are logged out.");
    await assertLoggedOut(page);
  }
});

test("a reload on a full server keeps its ranked match, and a newcomer is told why not", async () => {
  await hall.restart("SIGKILL", "--max-connections", "1");
  const page = await player("Eve");
  await press(page, /^Pig/);
  await press(page, /^Find an opponent/);
  await see(page, "Hold");
  await page.reload();
  await see(page, "Hold");
  await see(await open("/play"), "The server has no room.");
});

test("a page that is refused a new session shows nothing of its last one", async () => {
  const page = await open("/play");
  let isFull = false;
  await page.routeWebSocket(/kind=page/, (socket) => {
    if (isFull) socket.onMessage(() => socket.send(JSON.stringify({ refusal: "No room." })));
    else socket.connectToServer();
  });
  await page.reload();
  await logIn(page, "Eve");
  await see(page, "Playing as");
  isFull = true;
  await hall.server.kill();
  await see(page, "You are logged out.");
  assert.doesNotMatch(await stored(page), /Eve/);
  assert.ok(!(await isAnybody(page)));
});

test("the page never shows a name that it does not hold", async () => {
  const page = await player("Eve", { secret: "hunter22", ...PHONE });
  admin("rename", "Eve", "Eva");
  await page.reload();
  await see(page, "Playing as Eva");
  admin("say", "Five", "minutes");
  await see(page, "From the admin: Five minutes");
  admin("reset", "Eva");
  await press(page, "Connect again");
  await logIn(page, "Eva");
  await assertOnScreen(page.getByText("That name is locked. Enter its secret."));
  assert.equal(await page.evaluate("document.activeElement.type"), "password");
  await page.getByLabel("Name", { exact: true }).clear();
  await press(page, /^Between/);
  await press(page, "No");
  await see(page, "since you are a guest");
  assert.ok(!(await isAnybody(page)));
});

test("what the admin did while the page was cut off is not undone", async () => {
  const network = await relay(hall.server.url);
  const page = await player("Eve", { secret: "hunter22", url: network.url });
  network.silence();
  admin("remove", "Eve");
  network.restore();
  network.cut();
  await see(page, "The admin has closed your connection");
  const other = await player("Ada", { secret: "hunter22" });
  await see(other, "Change secret");
  await hall.server.kill();
  admin("rename", "Ada", "Ava");
  await hall.restart();
  await see(other, "The server was restarted. You are logged out.");
  await assertLoggedOut(other);
  for (const name of ["Eve", "Ada"]) assert.ok((await hall.json(`/api/players/${name}`)).error);
});

test("the next student gets none of the last one's secret or choices", async () => {
  const page = await player("Ada", { secret: "correct-horse" });
  const boxes = ["Practice", "Coach", "Keep me logged in"].map((it) => page.getByLabel(it));
  for (const box of boxes) await box.check();
  await press(page, "Log out");
  await assertLoggedOut(page);
  await logIn(page, "Ben");
  await see(page, "Anybody can use this name until you lock it.");
  for (const box of boxes) assert.ok(!(await box.isChecked()));
});

test("a new name is offered a secret, until that is turned down", async () => {
  const page = await player("Ben", PHONE);
  await assertOnScreen(page.getByLabel("New secret"));
  await press(page, "Not now");
  await page.reload();
  await see(page, "Playing as");
  assert.ok(!(await page.getByLabel("New secret").isVisible()));
  await press(page, "Lock this name");
  await page.getByLabel("New secret").fill("hunter22");
  await page.waitForTimeout(320);
  await press(page, "Lock this name");
  await see(page, "Change secret");
});

test("a closed tab leaves no login behind, and an open one does not give the name away", async () => {
  const page = await player("Ada", { secret: "correct-horse " });
  await see(page, "Nobody had the name Ada");
  await press(page, "Change secret");
  await page.getByLabel("Present secret").fill("guessing");
  await page.getByLabel("New secret").fill("stolen");
  await press(page, "Save");
  await see(page, "That is not the present secret.");
  const tab = await page.context().newPage();
  await page.goto("about:blank");
  await tab.goto(`${hall.server.url}/play`);
  await logIn(tab, "Ada", "correct-horse");
  await see(tab, "Change secret");
});

test("a name that was typed is used without Go, and is offered a lock only if it can take one", async () => {
  const page = await open("/play");
  await page.getByLabel("Name", { exact: true }).fill("Eve");
  await press(page, /^Between/);
  await press(page, "No");
  await see(page, "it counts for Eve");
  await press(page, "Log out");
  await logIn(page, "Eve");
  await see(page, "dicehall admin reset Eve");
  assert.equal(await page.getByRole("button", { name: "Lock this name" }).count(), 0);
});

test("a host is offered only what would work, and is warned before logging out", async () => {
  const [host, away] = [await player("Host"), await player("Eve")];
  await host.getByText("Host a table").click();
  await host.getByLabel("Game", { exact: true }).selectOption("between");
  await host.getByLabel("Seconds").fill("600");
  await press(host, "Open the table");
  await see(host, "You host table 7TR");
  await press(host, "Log out");
  await see(host, "If table 7TR has not started, it ends.");
  await press(host, "Stay");
  await joinTable(away, "7TR");
  await see(host.getByLabel("Who has joined"), "Eve");
  await press(host, "Start");
  await see(host, "The table is waiting for Eve");
  await press(host, "Stop");
  await press(host, "Yes, end it");
  await see(host, "The table ends after this round.");
  await press(host, "Remove Eve");
  await press(host, "Yes, remove");
  await see(host, "10 rounds: over");
  await see(away, "The host has removed you from the table.");
});

test("a host sees who stalls a tournament, and removes seats before and after the start", async () => {
  const host = await player("Host", { secret: "hunter22" });
  await host.getByText("Host a table").click();
  await host.getByLabel("Game", { exact: true }).selectOption("liar");
  await host.getByLabel("Seconds").fill("600");
  await press(host, "Open the table");
  await see(host, "You host table 7TR");
  const bots = {};
  for (const name of ["ann", "bob", "cat"]) {
    bots[name] = await bot(hall.server, name);
    await bots[name]("join 7TR");
  }
  await press(host, "Remove cat");
  await press(host, "Yes, remove");
  await see(host, "2 seats taken");
  const asked = ["ann", "bob"].map((name) => bots[name]("again").then(() => name, String));
  await press(host, "Start");
  const staller = await Promise.race(asked);
  const list = host.getByLabel("Who holds the table up");
  await see(list, new RegExp(`waiting for ${staller}.*: [2-9] seconds now`));
  assert.equal(await list.getByRole("listitem").count(), 1);
  await press(host, `Remove ${staller}`);
  await press(host, "Yes, remove");
  await see(host, "1 seat taken");
  assert.doesNotMatch(await list.textContent(), new RegExp(staller));
});

test("two taps are one move, and no stray key gives up a round", async () => {
  const page = await player("Eve", PHONE);
  const input = await page.context().newCDPSession(page);
  const tapTwice = async (name) => {
    const button = page.getByRole("button", { name, exact: true }).first();
    await button.click({ trial: true });
    const { x, y, width, height } = await button.boundingBox();
    // The events carry their own times, so a busy machine cannot stretch the gap.
    const [at, began] = [
      { x: x + width / 2, y: y + height / 2, button: "left", clickCount: 1 },
      Date.now() / 1000,
    ];
    for (const timestamp of [began, began + 0.15]) {
      for (const type of ["mousePressed", "mouseReleased"])
        await input.send("Input.dispatchMouseEvent", { ...at, type, timestamp });
      await page.waitForTimeout(150);
    }
  };
  await tapTwice(/^Guess/);
  await tapTwice("Bet");
  await see(page, "which face");
  await tapTwice("4");
  await see(page, RESULT);
  await page.locator(".picked").getByLabel("4").waitFor();
  await tapTwice("Again");
  await press(page, "Leave");
  await press(page, /^Between/);
  const question = await asked(page);
  await page.keyboard.press("Escape");
  await press(page, "Leave");
  await press(page, "Stay");
  assert.equal(await asked(page), question);
  await press(page, "No");
  await page.getByLabel("Practice").check();
  await press(page, "Again");
  await see(page, "Between, practice");
  assert.equal(await hall.rounds("Eve"), 2);
});

test("a phone hosts, another joins from the link, and a podium is no obstacle to the next table", async () => {
  const host = await open("/play", PHONE);
  await host.getByText("Host a table").click();
  await host.getByLabel("Game", { exact: true }).selectOption("between");
  await host.getByLabel("Rounds").fill("1");
  await press(host, "Open the table");
  await press(host, "Start");
  await assertOnScreen(host.getByText("Nobody has a seat yet"));
  const page = await open("/play?table=7TR", { ...PHONE, viewport: { width: 320, height: 568 } });
  await page.getByLabel("Name", { exact: true }).fill("W".repeat(20));
  await assertOnScreen(page.getByRole("button", { name: "Join the table" }));
  await press(page, "Join the table");
  await host.getByText("Nobody has a seat yet").waitFor({ state: "hidden" });
  const warned = host.waitForEvent("dialog").then((dialog) => dialog.accept());
  await host.reload();
  await warned;
  await see(host.getByLabel("Who has joined"), "WWW");
  assert.equal(
    await host.getByRole("link", { name: "Projector" }).getAttribute("href"),
    "/table/7TR",
  );
  await press(host, "Start");
  await assertOnScreen(page.getByRole("button", { name: "No" }));
  await press(page, "No");
  await see(page, "The table is over. You came first!");
  await host.getByText("Host a table").click();
  await press(host, "Open the table");
  await see(host, "not started");
  await joinTable(page, "9ZZ");
  await assertOnScreen(page.getByText("There is no table with that code."));
  await joinTable(
    page,
    (await hall.json("/api/tables")).tables.find((it) => it.state === "waiting").code,
  );
  await see(page, "The host will start soon");
  await press(host, "Stop");
  await press(host, "Yes, end it");
  await see(page, "The table is over");
});

test("a session resumes behind the documented nginx with TLS, whose log has no token", async (context) => {
  const network = await relay(await documentedNginx(hall, context));
  const page = await player("Eve", { url: network.url.replace("http", "https") });
  await press(page, /^Between/);
  await asked(page);
  network.silence();
  network.cut();
  await see(page, "Reconnecting");
  network.restore();
  network.cut();
  await see(page, "Live");
  await press(page, "No");
  await see(page, "it counts for Eve");
  const log = readFileSync(join(hall.folder, "access.log"), "utf8");
  assert.ok(
    log.includes("/ws?kind=page") && !log.includes(await page.evaluate("sessionStorage.session")),
  );
  network.cut();
});
