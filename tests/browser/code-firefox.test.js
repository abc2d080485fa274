import { PYODIDE, testCoding } from "./coding.js";
import { eachWithAHall } from "./rig.js";

testCoding(await eachWithAHall({ program: "firefox-esr", flags: ["--pyodide", PYODIDE] }));
