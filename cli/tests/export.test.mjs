import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, folder, read, report, root } from "./support.mjs";

const seeds = path.join(root, "corpora/seeds");

// The first words of the core operations, as the manual lists them before `obtain`.
const core = [...read(root, "docs/cases.md").split("| `obtain")[0].split("## Operations")[1].matchAll(/^\| `(.*?)`/gm)]
  .map(([, usage]) => usage.replaceAll("\\", "").replace(/ \[(.*)]/, "( $1)?").replace("|pressure", "| pressure"))
  .map((usage) => usage.replace(/\b([XYN]|THREAD)\b/g, "\\S+").replace("plain|extended", "(plain|extended)"))
  .map((pattern) => new RegExp(`^(main|bg\\d) +${pattern}$`));
const isCore = (text) =>
  text.split("\n").map((line) => line.replace(/#.*/, "").trim())
    .every((line) => /^(bridgefuzz|mode|strict|$)/.test(line) || core.some((pattern) => pattern.test(line)));

test("every core seed exports, and passes as a spec in every mode", () => {
  const cwd = folder();
  const exportable = cases(seeds).filter((name) => isCore(read(seeds, name)));
  assert.ok(exportable.length >= 15);
  for (const name of exportable) {
    bridgefuzz(0, ["export", path.join(seeds, name), "-o", `specs/${name}.spec.js`], { cwd });
  }
  bridgefuzz(0, ["spec", "specs", "--mode", "all", "--out", "results"], { cwd });
  const { runs } = report(cwd, "results");
  assert.equal(runs.length, 5);
  for (const { executions } of runs) assert.ok(executions >= exportable.length / 2);
});

for (const fault of ["off-thread-release", "defer-everything", "rewrap-retains-again", "rewrap-skips-protect", "weak-key-follows-wrapper"]) {
  test(`the export of a case that finds ${fault} fails with it`, () => {
    const cwd = folder();
    bridgefuzz(0, ["export", path.join(root, `fuzzers/faults/${fault}.case`), "-o", "a.spec.js"], { cwd });
    const mode = ["--mode", fault.startsWith("weak") ? "canary" : "resurrecting"];
    bridgefuzz(0, ["spec", "a.spec.js", ...mode], { cwd });
    bridgefuzz(1, ["spec", "a.spec.js", ...mode, "--fault", fault], { cwd });
  });
}

test("what has no public form is refused by name", () => {
  const cwd = folder();
  for (const [name, refusal] of [
    ["worker-owns-its-thread", /'start-worker W' cannot be exported/],
    ["race-rewrap-against-drain", /'together' cannot be exported/],
  ]) {
    assert.match(bridgefuzz(2, ["export", path.join(seeds, `${name}.case`), "-o", "a.js"], { cwd }), refusal);
  }
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("a file's name stays text in the spec", () => {
  const name = "a\"'`${x}<script>\u2028.case";
  const cwd = folder({ [name]: read(seeds, "release-waits-for-main.case") });
  bridgefuzz(0, ["export", name, "-o", "a.spec.js"], { cwd });
  bridgefuzz(0, ["spec", "a.spec.js", "--mode", "rooted"], { cwd });
});
