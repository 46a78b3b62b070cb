import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, folder, narrow, patch, read, report, root, run } from "./support.mjs";

test("bench measures each row that V8 14 has against its reference, in every report", () => {
  const cwd = folder();
  const output = bridgefuzz(0, ["bench", "--engine", "14", "--mode", "canary/all", "--trials", "1", "--out", "b"], { cwd });
  const { benchmarks, wrapper_bytes: bytes } = report(cwd, "b");
  assert.equal(benchmarks.length, 9);
  for (const { name, ratio, target } of benchmarks) {
    assert.ok(ratio > 0 && target > 0, name);
    for (const text of [output, read(cwd, "b/index.html"), read(cwd, "b/summary.md"), read(root, "docs/performance.md")]) {
      assert.ok(text.includes(name), name);
    }
  }
  assert.ok(bytes > 0);
  assert.match(bridgefuzz(2, ["bench", "handovr"], { cwd }), /did you mean 'handover'/);
  assert.match(bridgefuzz(2, ["bench", "canary-gc", "--mode", "rooted"], { cwd }), /not measured in that mode/);
});

test("score times each trial, guided and blind, and gives a harmless patch no credit", () => {
  const cwd = folder();
  const score = ["score", "ctor-extra-retain", ...narrow, "--trials", "2"];
  bridgefuzz(0, [...score, "--out", "guided"], { cwd });
  const [fault] = report(cwd, "guided").faults;
  assert.equal(fault.seconds.length, 2);
  assert.deepEqual(fault.checks, ["retain-count"]);
  assert.equal(fault.named_by, "stack");
  assert.match(read(cwd, "guided/summary.md"), /Of the 1 found, \d had a patched function/);

  assert.match(bridgefuzz(0, [...score, "--blind", "--baseline", "guided", "--out", "blind"], { cwd }), /2 of 2/);
  assert.deepEqual(report(cwd, "blind").baseline_score.faults, [fault]);
  assert.equal(report(cwd, "blind").blind, true);

  const harmless = patch("runtime/lifetime/rooted.cc", "// Rooted mode:", "// In rooted mode,");
  bridgefuzz(0, ["score", harmless, ...narrow, "--trials", "1", "--time", "1s", "--out", "none"], { cwd });
  assert.deepEqual(report(cwd, "none").faults[0].seconds, []);
});

test("score goes on after a patch that cannot be planted", () => {
  const cwd = folder();
  const uncompiled = patch("runtime/engine/platform_node.cc", "return false", "return true");
  const score = ["score", uncompiled, "ctor-extra-retain", ...narrow, "--trials", "1", "--out", "out"];
  assert.match(bridgefuzz(2, score, { cwd }), /own\.patch was not scored: could not plant the fault/);
  assert.deepEqual(report(cwd, "out").faults[0].checks, ["retain-count"]);
});

test("a seed fixes the mutants, and each changes one line", () => {
  const draw = (seed) => {
    const made = folder();
    run(0, process.execPath, [path.join(root, "fuzzers/faults/mutants.mjs"), seed, "41", made]);
    return fs.readdirSync(made).map((name) => read(made, name));
  };
  const patches = draw("1");
  assert.equal(patches.length, 41);
  assert.deepEqual(draw("1"), patches);
  assert.notDeepEqual(draw("2"), patches);
  for (const input of patches) {
    assert.match(run(0, "git", ["apply", "--check", "--numstat"], { cwd: root, input }), /^1\t1\truntime\//);
  }
});
