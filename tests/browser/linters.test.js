/** The linters refuse what the oldest supported browsers cannot take. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ESLint } from "eslint";
import stylelint from "stylelint";
import ts from "typescript";

const here = (name) => join(import.meta.dirname, name);

test("ESLint refuses newer syntax and newer parts of the browser", async () => {
  const eslint = new ESLint({ cwd: here("../.."), overrideConfigFile: here("eslint.config.js") });
  const rulesBroken = async (code) =>
    (await eslint.lintText(code, { filePath: "src/sample.js" }))[0].messages.map((it) => it.ruleId);
  for (const [code, rule] of [
    ["/(?<=a)b/.test('')", "es-x/no-regexp-lookbehind-assertions"],
    ["new RegExp('(?<!a)b')", "es-x/no-regexp-lookbehind-assertions"],
    ["/a/v.test('')", null],
    ["await 1", "es-x/no-top-level-await"],
    ["export class A { static {} }", "es-x/no-class-static-block"],
    ["document.body.inert = true", "no-restricted-properties"],
    ["document.body.checkVisibility()", "no-restricted-properties"],
    ["AbortSignal.timeout(1)", "no-restricted-properties"],
    ["crypto.randomUUID()", "no-restricted-properties"],
    ["structuredClone(1)", "no-restricted-globals"],
    ["new BroadcastChannel('')", "no-restricted-globals"],
    ["localStorage.clear()", "no-restricted-globals"],
  ])
    assert.ok((await rulesBroken(code)).includes(rule), code);
  assert.deepEqual(await rulesBroken("export class A { #a() {} b = this.#a(); }"), []);
});

test("TypeScript refuses newer built-ins", () => {
  const { config } = ts.readConfigFile(here("tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, here("."));
  const lines = [
    "[1].at(0);",
    "[1].findLast(Boolean);",
    "[1].toSorted();",
    "Object.hasOwn({}, 1);",
  ];
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === "sample.js" ? lines.join("\n") : ts.sys.readFile(path));
  const program = ts.createProgram(["sample.js"], options, host);
  assert.equal(program.getSemanticDiagnostics(program.getSourceFile("sample.js")).length, 4);
});

test("Stylelint refuses newer styles, and a broken number", async () => {
  const isRefused = async (code) =>
    (await stylelint.lint({ code, configFile: here("stylelint.config.js") })).errored;
  for (const code of [
    "a { --ink: light-dark(#fff, #000) }",
    "a { color: color-mix(in srgb, red, blue) }",
    "a:has(b) { color: red }",
    "a { width: calc(100cqi / var(--ems)) }",
    "@container (min-width: 1px) { a { color: red } }",
    "a { grid-template-columns: subgrid }",
    "a { & b { color: red } }",
    "a { rotate: 1deg }",
    "a { font-size: 0.5.5rem }",
    "a { gap: var(--gap) 0.5.5rem }",
  ])
    assert.ok(await isRefused(code), code);
  assert.ok(!(await isRefused("@media (min-width: 1px) { a { gap: 0.5rem } }")));
});
