// Usage: node fuzzers/faults/mutants.mjs SEED COUNT FOLDER
// Writes COUNT one-line mutants of the runtime as patches, half from each of its two main layers.
// The same seed and sources always give the same mutants.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const root = path.join(import.meta.dirname, "../..");
const layers = ["runtime/lifetime", "runtime/interop"];
const nudged = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

/**
 * Each gives the changed line, or the same one if it does not apply.
 * @type {Record<string, (line: string, previous: string) => string>}
 */
const operators = {
  "dropped-statement"(line, previous) {
    const standsAlone = /(^|[;{}]|\/\/.*)$/.test(previous.trim());
    const isStatement = /^ +(if \(|\+\+|--|[\w.:>*-]+(\(|<| = )).*;$/.test(line);
    const hasNoEffect = /^ +(assert|static_assert|SchedulePoint)\(/.test(line);
    const declares = /^ +[\w:]+<.*> \w+/.test(line);
    return standsAlone && isStatement && !hasNoEffect && !declares ? line.replace(/\S.*/, ";") : line;
  },
  "flipped-condition"(line) {
    const [, start, rest] = line.match(/^( +(?:\} else )?if \()(.*)$/) ?? [];
    let depth = 1;
    const end = [...(rest ?? "")].findIndex((letter) => (depth += { "(": 1, ")": -1 }[letter] ?? 0) === 0);
    // A condition that declares a variable cannot be negated.
    if (end < 0 || / = |;/.test(rest.slice(0, end))) return line;
    return `${start}!(${rest.slice(0, end)})${rest.slice(end)}`;
  },
  "moved-threshold": (line) =>
    /^ *(\/\/|#|template)/.test(line) ? line : line.replace(/ ([<>]=?) /, (_, sign) => ` ${nudged[sign]} `),
};

/**
 * @param {string} layer
 * @returns {{name: string, patch: string}[]}
 */
function mutantsOf(layer) {
  const names = fs.readdirSync(path.join(root, layer)).filter((name) => /(?<!_test)\.cc$/.test(name));
  return names.flatMap((name) => {
    const file = `${layer}/${name}`;
    const lines = fs.readFileSync(path.join(root, file), "utf8").split("\n");
    return lines.flatMap((line, index) =>
      Object.entries(operators).flatMap(([operator, mutate]) => {
        const [before, after] = [lines[index - 1], lines[index + 1]];
        const changed = index === 0 ? line : mutate(line, before);
        if (changed === line) return [];
        const hunk = `@@ -${index},3 +${index},3 @@\n ${before}\n-${line}\n+${changed}\n ${after}\n`;
        return {
          name: `${path.basename(name, ".cc")}-${index + 1}-${operator}`,
          patch: `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n${hunk}`,
        };
      }),
    );
  });
}

const [seed, count, folder] = process.argv.slice(2);
if (!folder || !/^[1-9]\d*$/.test(count)) {
  console.error("usage: mutants.mjs SEED COUNT FOLDER");
  process.exit(2);
}

/** @type {(mutant: {name: string}) => string} */
const rank = ({ name }) => createHash("sha256").update(`${seed} ${name}`).digest("hex");
fs.mkdirSync(folder, { recursive: true });
layers.forEach((layer, index) => {
  const drawn = mutantsOf(layer).sort((left, right) => (rank(left) < rank(right) ? -1 : 1));
  for (const { name, patch } of drawn.slice(0, Math.ceil((count - index) / layers.length))) {
    fs.writeFileSync(path.join(folder, `${name}.patch`), patch);
  }
});
