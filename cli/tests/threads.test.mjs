// Runs alone, as its scenarios have a time limit, and need both cores to race.

// Schedules, the explorer and stress.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, folder, patch, read, report, root, run, shell } from "./support.mjs";

const cell = ["--mode", "canary", "--sanitizer", "asan"];
const support = `const { scenario } = require(${JSON.stringify(path.join(root, "stress/support.js"))});\n`;

test("a deadlock is reported with its cycle and stacks, and comes back every time", () => {
  const cwd = folder();
  const proof = path.join(root, "fuzzers/faults/cross-runtime-deadlock.case");
  const args = ["--mode", "resurrecting", "--repeat", "5", "--fault", "cross-runtime-deadlock"];
  bridgefuzz(1, ["replay", proof, ...args, "--out", "results"], { cwd });
  const [finding] = report(cwd, "results").findings;
  assert.match(finding.title, /bg1 waits for the class table that main holds; main waits for the Locker/);
  assert.deepEqual([finding.reproduced, finding.attempts], [5, 5]);
  assert.match(read(cwd, "results", finding.log), / (bridge::Bindings::)?Find[ (].*bindings\.cc/);
  assert.match(read(cwd, "results", finding.log), /bridge::engine::Locker::/);
});

test("explore counts what it pruned, and runs sequences and interleavings", () => {
  const cwd = folder();
  const output = bridgefuzz(0, ["explore", "--depth", "1", ...cell, "--out", "results"], { cwd });
  // Four ways to create, each followed by nothing or by one of 15 lines, of which 10 do something.
  assert.match(output, /64 sequences, 44 after pruning/);
  const [sequences, interleavings] = report(cwd, "results").runs;
  assert.deepEqual([sequences.before_pruning, sequences.executions], [64, 44]);
  assert.ok(interleavings.executions > 1000);
});

test("what explore finds is an ordinary case", () => {
  const cwd = folder();
  const fault = ["--mode", "resurrecting", "--sanitizer", "asan", "--fault", "rewrap-retains-again"];
  bridgefuzz(1, ["explore", "--depth", "3", ...fault, "--out", "results"], { cwd });
  const [finding] = report(cwd, "results").findings;
  assert.ok(finding.operations <= 4);
  shell(1, finding.reproduce, { cwd: root });
  bridgefuzz(0, ["replay", path.join("results", finding.case)], { cwd });
});

test("explore finds a bug that takes a preemption", () => {
  // A hook writes back what it read before another thread changed the count.
  const fault = patch(
    "runtime/lifetime/bridge_retain.cc",
    /SchedulePoint\("count-read"\);/,
    "mutex.unlock(); $& mutex.lock(); entry = Find(object); if (entry == nullptr) return;",
  );
  const cwd = folder();
  const args = ["--mode", "resurrecting", "--sanitizer", "asan", "--fault", fault];
  bridgefuzz(1, ["explore", "--depth", "1", ...args, "--out", "results"], { cwd });
  const [finding] = report(cwd, "results").findings;
  assert.equal(finding.flaky, false);
  assert.match(read(cwd, "results", finding.case), /^ {2}schedule \w+:\d+\/e2$/m);
});

test("each scenario reaches its hazard, and is clean under both sanitizers", () => {
  const cwd = folder();
  const args = ["--time", "1s", "--objects", "2000", "--mode", "resurrecting,canary/all", "--out", "results"];
  bridgefuzz(0, ["stress", "churn", "rewrap", "deref", "blocks", "chain", "million", ...args], { cwd });
  bridgefuzz(0, ["stress", "storm", "workers", ...args.toSpliced(2, 2)], { cwd });
  assert.equal(report(cwd, "results").runs.length, 8);
});

test("a stress finding keeps its scenario, seed, threads and the ledger's tail", () => {
  const cwd = folder();
  const args = ["--time", "1s", "--seed", "7", "--threads", "3", "--mode", "resurrecting", "--sanitizer", "asan"];
  bridgefuzz(1, ["stress", "churn", ...args, "--fault", "off-thread-release", "--out", "results"], { cwd });
  const [finding] = report(cwd, "results").findings;
  assert.equal(finding.check, "dealloc-thread");
  assert.match(read(cwd, "results", finding.log), /^scenario churn, seed 7, 3 threads[^]*object \d+ deallocated on thread [1-9]/);
  assert.match(finding.reproduce, /stress churn --seed 7 --threads 3 /);
  shell(1, finding.reproduce, { cwd: root });
});

test("a scenario of one's own fails if it leaks, or if memory keeps growing", () => {
  const cwd = folder({
    "leak.js": `${support}scenario(1, async () => { globalThis.kept = new StressObject(); return 1; });`,
    "growth.js": `${support}const kept = [];
      scenario(1, async () => {
        await new Promise((resolve) => setTimeout(resolve, 20));
        return kept.push(new ArrayBuffer(1 << 20));
      });`,
  });
  assert.match(bridgefuzz(1, ["stress", "leak.js", "--time", "1s", ...cell, "--out", "a"], { cwd }), /leak: objects remain/);
  assert.match(bridgefuzz(1, ["stress", "growth.js", "--time", "2s", ...cell, "--out", "b"], { cwd }), /heap keeps growing/);
  assert.match(bridgefuzz(2, ["stress", "chrun"], { cwd }), /did you mean 'churn'/);
});

test("a scenario that never reaches its hazard is not clean", () => {
  const cwd = folder({ "idle.js": `${support}scenario(1, async () => 0);` });
  assert.match(bridgefuzz(3, ["stress", "idle.js", "--time", "1s", ...cell, "--out", "a"], { cwd }), /never reached its hazard/);
});

test("under TSan a worker lends V8 none of its templates", { skip: process.platform !== "linux" }, () => {
  run(0, path.join(root, "setup/build"), ["tsan-10", "fuzz_cases"]);
  const nm = path.join(run(0, path.join(root, "setup/install"), ["toolchain"]).trim(), "bin/llvm-nm");
  for (const file of ["fuzz_cases", "libfuzz_fixtures.so"]) {
    const exported = run(0, nm, ["--dynamic", "--defined-only", "--just-symbol-name", path.join(root, "build/tsan-10/bin", file)]);
    assert.match(exported, /bridgefuzz/);
    assert.doesNotMatch(exported, /^_ZNK?St/m);
  }
});
