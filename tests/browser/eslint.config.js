import { createRequire } from "node:module";
import js from "@eslint/js";
import esX from "eslint-plugin-es-x";
import globals from "globals";

const { api } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST = { safari: 15, safari_ios: 15, chrome: 100 };
const TOO_NEW = "Safari 15 or Chrome 100 lacks it.";

/** The names that current Chrome has and an oldest browser lacks, among some of MDN's features. */
function tooNew(features) {
  const since = ({ __compat }, browser) =>
    Math.min(
      ...[__compat.support[browser]]
        .flat()
        .filter((it) => !it.prefix && !it.flags && !it.alternative_name)
        .map((it) => parseFloat(String(it.version_added).replace("≤", "")) || Infinity),
    );
  const isNew = (it) => Object.entries(OLDEST).some(([name, oldest]) => since(it, name) > oldest);
  return Object.entries(features)
    .filter(([, it]) => it.__compat && since(it, "chrome") < Infinity && isNew(it))
    .map(([name]) => name);
}

const globalNames = [...tooNew(api), ...tooNew(api.Window)];
// An element's members are told by their names alone.
const elements = { ...api.Element, ...api.HTMLElement, ...api.HTMLInputElement, ...api.Document };
const members = tooNew(elements).map((property) => ({ property }));
const statics = Object.entries({
  navigator: "Navigator",
  crypto: "Crypto",
  AbortSignal: "",
  URL: "",
})
  .flatMap(([object, kind]) => tooNew(api[kind || object]).map((name) => [object, name]))
  .map(([object, name]) => ({ object, property: name.replace("_static", "") }));

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    files: ["examples/**"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, learn: "readonly" } },
    // A starter's decide is given more than it uses yet.
    rules: { "no-unused-vars": ["error", { argsIgnorePattern: "^(last|mine|theirs)$" }] },
  },
  {
    // The language's own built-ins are held back by `lib` in tsconfig.json.
    files: ["src/**"],
    languageOptions: { ecmaVersion: 2022 },
    plugins: { "es-x": esX },
    rules: {
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      "es-x/no-top-level-await": "error",
      "no-restricted-globals": [
        "error",
        ...globalNames.map((name) => ({ name, message: TOO_NEW })),
        ...["localStorage", "sessionStorage"].map((name) => ({
          name,
          message: "It throws where site data is blocked. Use shared/storage.js.",
        })),
      ],
      "no-restricted-properties": [
        "error",
        ...[...members, ...statics].map((it) => ({ ...it, message: TOO_NEW })),
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names must stay text. Build elements with el().",
        })),
      ],
    },
  },
];
