// Usage: node fuzzers/faults/mutants.mjs SEED COUNT FOLDER
// Writes COUNT one-line mutants of the runtime as patches. Each line that can be changed is as likely as
// any other, and so is each change to it. The same seed and sources always give the same mutants.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const root = path.join(import.meta.dirname, "../..");
// Only a project's own engine compiles platform_node.cc, so nothing could be planted there.
const isProduct = (/** @type {string} */ file) =>
  /\.(cc|mm|h|js)$/.test(file) && !/_test\.|test_support\.|^runtime\/specs\/|platform_node\.cc/.test(file);

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {string} code The same with its comments blanked, and the insides of its literals.
 * @property {string} previous The last `code` before it that is not blank, trimmed.
 * @property {string} next The same for the first after it.
 * @property {boolean} isScript
 * @property {string[]} classes Those that its file defines.
 */

/** @type {(line: Line, pattern: RegExp, replace: (found: string) => string) => string[]} One for each match. */
const replacing = ({ text, code }, pattern, replace) =>
  [...code.matchAll(pattern)].map(
    ({ 0: found, index }) => text.slice(0, index) + replace(found) + text.slice(index + found.length),
  );

/** @type {(code: string, start: number) => number} Where the bracket before `start` closes, or -1. */
function closing(code, start) {
  for (let [at, depth] = [start, 1]; at < code.length; at++) {
    if ((depth += "([{".includes(code[at]) - ")]}".includes(code[at])) === 0) return at;
  }
  return -1;
}

/** @type {(line: Line) => boolean} Whether it is a whole statement that declares nothing. */
function isStatement({ code, previous, isScript, classes }) {
  const startsHere = /(^|[;{}):]|\belse)$/.test(previous);
  const isBalanced = closing(`${code})`, 0) === code.length;
  const starts = isScript
    ? /^ *(?!(const|let|var|function|class|static|return \S)\b|#\w+;)[\w(+-]/
    : /^ {2,}((if|for|while) \(|(return|continue|break);|delete |\+\+|--|\(?[\w.:>*[\]-]+(<[^=;]*>)?(\(|\)\.|\)->| [|+-]?= ))/;
  // A declaration of a constructor looks like a call, and one of a variable may begin like one.
  const declares = /^ +(alignas|decltype|[\w:]+<.*>[*&]* \w+)/.test(code) || classes.includes(code.match(/^ +(\w+)\(/)?.[1]);
  const continues = /^ *(\.|->)/.test(code);
  return startsHere && !continues && isBalanced && code.endsWith(";") && starts.test(code) && (isScript || !declares);
}

// C++ cannot subtract strings, nor add two times or two iterators.
const oneWayArithmetic = /["']|string|[eE]ncoding|with_classes|\bbase\b|now\(\)|begin\(\)/;

/**
 * Each gives the lines that it can make of one.
 * @type {Record<string, (line: Line) => string[]>}
 */
const operators = {
  "dropped-statement": (line) => (isStatement(line) && !/^ *else\b/.test(line.next) ? [line.text.replace(/\S.*/, ";")] : []),
  "flipped-condition"({ text, code }) {
    const start = code.match(/^ *(?:\} else )?if \(/)?.[0].length;
    const end = start ? closing(code, start) : -1;
    // A condition that declares a variable cannot be negated.
    if (end < 0 || / = |;/.test(code.slice(start, end))) return [];
    return [`${text.slice(0, start)}!(${text.slice(start, end)})${text.slice(end)}`];
  },
  "moved-threshold": (line) => replacing(line, /(?<=\S )[<>]=?(?= |$)/g, (sign) => (sign.length === 1 ? `${sign}=` : sign[0])),
  "flipped-equality": (line) => replacing(line, /(?<= )[=!](?===?( |$)|=( |$))/g, (sign) => (sign === "=" ? "!" : "=")),
  "swapped-connective": (line) => replacing(line, /(?<=\S )(&&|\|\|)(?= [^{]|$)/g, (sign) => (sign === "&&" ? "||" : "&&")),
  "swapped-sign": (line) =>
    replacing(line, /(?<=\S )[+-](?==? )/g, (sign) => (sign === "+" ? "-" : "+")).filter(
      () => line.isScript || !oneWayArithmetic.test(line.code),
    ),
  "flipped-boolean": (line) => replacing(line, /\b(true|false)\b/g, (word) => `${word !== "true"}`),
  "off-by-one": (line) =>
    replacing(line, /(?<![\w.<'])\d+(?![\w.'>])/g, (digits) => `${Number(digits) + 1}`).filter(
      () => !/\) const = 0;|virtual /.test(line.code),
    ),
};

// These have no effect on a run that is correct, or the compiler decides on them.
const inert =
  /^\s*(#|template\b|static_assert|assert\(|using\b|namespace\b)|constexpr \(|\bconsteval\b|\bconstexpr \w+\(|SchedulePoint\(|sanitizers::|\boperator\b/;

/** @type {(source: string) => string} */
const blankedOut = (source) =>
  source.replace(/\/\/.*|\/\*[^]*?\*\/|R"\(.*?\)"|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`[^`]*`/g, (found) =>
    found.startsWith("/") ? found.replace(/./g, " ") : `"${found.slice(1, -1).replace(/./g, "_")}"`,
  );

/** @type {(file: string) => {name: string, patch: string}[][]} For each line that has any, its mutants. */
function mutantsOf(file) {
  const source = fs.readFileSync(path.join(root, file), "utf8");
  const texts = source.trimEnd().split("\n");
  const codes = blankedOut(source)
    .split("\n")
    .map((code) => code.trimEnd());
  const classes = [...source.matchAll(/\b(?:class|struct) (\w+)/g)].map(([, name]) => name);
  const lines = texts.map((text, index) => {
    if (inert.test(codes[index])) return [];
    const [previous, next] = [codes.slice(0, index).findLast(Boolean), codes.slice(index + 1).find(Boolean)].map(
      (code) => code?.trim() ?? "",
    );
    const line = { text, code: codes[index], previous, next, classes, isScript: file.endsWith(".js") };
    const [before, after] = [texts.slice(Math.max(index - 1, 0), index), texts.slice(index + 1, index + 2)];
    const span = `${index + 1 - before.length},${before.length + 1 + after.length}`;
    return Object.entries(operators).flatMap(([operator, mutate]) =>
      mutate(line).map((changed) => {
        const hunk = [
          `@@ -${span} +${span} @@`,
          ...before.map((each) => ` ${each}`),
          `-${text}`,
          `+${changed}`,
          ...after.map((each) => ` ${each}`),
        ];
        return {
          name: `${file.replace("runtime/", "").replace(/[/.]/g, "-")}-${index + 1}-${operator}`,
          patch: `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n${hunk.join("\n")}\n`,
        };
      }),
    );
  });
  return lines.filter((mutants) => mutants.length > 0);
}

const [seed, count, folder] = process.argv.slice(2);
if (!folder || !/^[1-9]\d*$/.test(count)) {
  console.error("usage: mutants.mjs SEED COUNT FOLDER");
  process.exit(2);
}

/** @type {<T>(items: T[], keyOf: (item: T) => string) => T[]} */
const shuffled = (items, keyOf) =>
  items
    .map((item) => ({
      item,
      rank: createHash("sha256")
        .update(`${seed} ${keyOf(item)}`)
        .digest("hex"),
    }))
    .sort((left, right) => (left.rank < right.rank ? -1 : 1))
    .map(({ item }) => item);

const files = fs.readdirSync(path.join(root, "runtime"), { recursive: true }).map((name) => `runtime/${name}`);
fs.mkdirSync(folder, { recursive: true });
for (const mutants of shuffled(files.filter(isProduct).flatMap(mutantsOf), ([{ name }]) => name).slice(0, count)) {
  const [{ name, patch }] = shuffled(mutants, (mutant) => mutant.patch);
  fs.writeFileSync(path.join(folder, `${name}.patch`), patch);
}
