import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, folder, launcher, read, report, root } from "./support.mjs";

const seeds = path.join(root, "corpora/seeds");

// The manual lists the core operations first.
const core = read(root, "docs/cases.md").split("| `obtain")[0].replaceAll("\\", "");

test("every core seed exports, and passes as a spec in every mode", () => {
  const cwd = folder();
  for (const name of cases(seeds)) {
    const args = ["export", path.join(seeds, name), "-o", `specs/${name}.spec.js`];
    const { status, stderr } = spawnSync(launcher, args, { cwd, encoding: "utf8" });
    if (status === 0) continue;
    const refused = stderr.match(/'(.*)' cannot be exported: (it has no form|a spec)/)?.[1];
    assert.ok(status === 2 && refused, stderr);
    assert.ok(!core.includes(`| \`${refused}\``) || /@/.test(read(seeds, name)), stderr);
  }
  const exportable = fs.readdirSync(path.join(cwd, "specs"));
  assert.ok(exportable.length >= 10);
  bridgefuzz(0, ["spec", "specs", "--mode", "all", "--out", "results"], { cwd });
  const { runs } = report(cwd, "results");
  assert.equal(runs.length, 5);
  for (const { executions } of runs) assert.ok(executions >= 5);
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
