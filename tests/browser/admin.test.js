/** The teacher's page. `tests/hall/teacher_door.rs` has who may reach its routes. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choose, outcome, run, tap } from "./coding.js";
import { documentedNginx } from "./nginx.js";
import { bot, eachWithAHall, logIn, press, relay, see } from "./rig.js";

const hall = await eachWithAHall();
const MARKUP = "<img src=x onerror=alert(1)>";
const LIST = `First name,Last name,Student number,Group\nAda,Byron,00417,${MARKUP}\nKim,Lee,00418,=B\n`;

const newLink = () => String(hall.admin("link")).trim();

async function teacher(link = newLink()) {
  const page = await hall.open("", { url: link });
  await see(page, "Log out");
  return page;
}

const show = (page, name) => page.getByLabel("Sections").getByRole("link", { name }).click();
const drop = (page, card, name, text) =>
  page
    .getByLabel(card, { exact: true })
    .locator("[type=file]")
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
const answering = (page, answer) => page.once("dialog", (it) => it[answer]());
const rowOf = (page, name) => page.getByRole("row").filter({ hasText: name });

async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path(), "utf8");
}

/** Gives Ada's name and secret, from her slip. */
async function imported(page) {
  await show(page, "Class");
  await drop(page, "The class list", "class.csv", LIST);
  await page.getByRole("button", { name: "Import 2 students" }).dblclick();
  await see(page, "2 slips to print");
  return (await page.locator(".slips li code").allTextContents()).slice(1, 3);
}

test("a teacher gets from the class list to marks in the school's file", async () => {
  const page = await teacher();
  const [name, secret] = await imported(page);
  await see(page.getByLabel("Slips"), MARKUP);
  assert.match(await downloaded(page, "Save as CSV"), new RegExp(`${name},${secret},00417`));
  answering(page, "accept");
  await press(page, "Done");
  await page.reload();
  await show(page, "Lesson");
  await see(page, "0 stuck, 2 absent, 0 here");
  assert.ok(!(await page.content()).includes(secret));

  const student = await hall.open("/code");
  await logIn(student, name, secret);
  await see(student, `Saved with the name ${name}`);
  const starter = await student.getByLabel("Your code", { exact: true }).inputValue();
  await run(student, `function decide() {\n  throw new Error("${MARKUP}");\n}`);
  await see(rowOf(page, name), MARKUP);
  await see(page, "1 stuck, 1 absent, 0 here");
  await press(page, name);
  await see(page.getByLabel("Their code"), `throw new Error("${MARKUP}");`);
  await press(page, "Close");
  assert.equal(await page.locator("img[src=x]").count(), 0);

  student.setDefaultTimeout(120_000);
  await run(student, starter, 50);
  await see(outcome(student), /Version \w+\. Won/);
  await see(rowOf(page, name), "of 50");
  await see(page, "0 stuck, 1 absent, 1 here");
  await tap(student, "Hand in");
  await see(outcome(student), /exam/i);
  page.setDefaultTimeout(120_000);
  await see(rowOf(page, name), /\d\d\.\d%/);
  page.setDefaultTimeout(15_000);

  await show(page, "Marks");
  await see(page, "No mark for 1 student: Kim_Lee");
  await page.getByLabel("Scale (optional)").fill("0=1, 10=6");
  const school = "First name;Last name;Grade\r\nAdelaide;B;\r\nKim;Lee;4\r\n";
  await drop(page, "The school's file", "grades.csv", school);
  await choose(page, "Column", "Grade");
  await choose(page, "Line 2 is", name);
  await see(page, "Line 2 is settled.");
  hall.admin("rename", "Kim_Lee", "Kimberly");
  await press(page, "Download the marks");
  await see(page, "The marks have changed");
  assert.match(await downloaded(page, "Download the marks"), /Grade\r\nAdelaide;B;6\r\n/);
  assert.ok((await downloaded(page, "As handed in")).includes(`liar/${name}.js`));
  hall.takeFaults();
});

test("a conflict in a later list is settled by a click", async () => {
  const page = await teacher();
  await imported(page);
  await drop(page, "The class list", "later.csv", LIST.replace("Kim,Lee", "Kim,Park"));
  await see(page, "Line 3 may or may not be Kim_Lee.");
  await press(page, "Another student");
  await see(page.getByLabel("New names"), "Kim_Park");
  await press(page, "The same student");
  await press(page, "Import the changes");
  await see(page, "Imported. New: 0. There already: 2.");
});

test("whatever cannot be undone asks first", async () => {
  const page = await teacher();
  const [name, secret] = await imported(page);
  const changes = [];
  page.on("request", (it) => it.url().includes("/change/") && changes.push(it.url()));
  const decline = async (words) => {
    const asked = page.waitForEvent("dialog").then((it) => it.dismiss());
    await Promise.all([asked, press(page, words)]);
  };
  await decline("Done");
  await decline("Log out");
  await show(page, "Housekeeping");
  await page.getByLabel("Name of the season").fill("spring");
  await decline("Start it");
  await show(page, "Lesson");
  await decline("New slips for the 2 who never logged in");
  await press(page, name);
  for (const words of ["New secret", "Kick", "Remove"]) await decline(words);
  assert.deepEqual(changes, []);
  answering(page, "accept");
  await press(page, "New secret");
  await page.getByText(secret).waitFor({ state: "detached" });
  const [, , later] = await page.locator(".slips li:last-child code").allTextContents();
  assert.equal((await (await bot(hall.server, `${name} ${later}`))("play 21"))[0], "ASK");
});

test("a link leaves no key behind, and a login ends in every tab", async () => {
  const link = newLink();
  const page = await teacher(link);
  const history = await (
    await page.context().newCDPSession(page)
  ).send("Page.getNavigationHistory");
  assert.ok(history.entries.every(({ url }) => !url.includes("#")));
  await see(await hall.open("", { url: link }), "That link is used up or too old.");
  const other = await page.context().newPage();
  await other.goto(link);
  await imported(other);
  await press(page, "Log out");
  await see(other, "The teacher's page is closed");
  assert.equal(await other.locator(".slips").count(), 0);

  const again = await teacher();
  await hall.restart("SIGTERM");
  await see(again, "The teacher's page is closed");
});

test("it works through the documented nginx, whose log has no key", async (context) => {
  const url = (await relay(await documentedNginx(hall, context))).url.replace("http", "https");
  await hall.restart("SIGKILL", "--trusted-proxy=127.0.0.1", `--web-url=${url}`);
  const link = newLink();
  await imported(await teacher(link));
  const log = readFileSync(join(hall.folder, "access.log"), "utf8");
  assert.ok(log.includes("/api/admin/login") && !log.includes(link.split("#")[1]));
});
