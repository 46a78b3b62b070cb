import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, failingCase, folder, narrow, read, report, root, shell } from "./support.mjs";

const fault = ["--fault", "off-thread-release"];
const hunt = ["fuzz", "--no-seeds", "--jobs", "1", ...narrow];
const cwd = folder();
let finding;

test("a planted fault is found, shrunk, confirmed and reproduced", () => {
  const output = bridgefuzz(1, [...hunt, "--runs", "5000", "--seed", "1", ...fault, "--out", "first"], { cwd });
  [finding] = report(cwd, "first").findings;
  assert.equal(finding.check, "dealloc-thread");
  assert.ok(finding.operations <= 10);
  assert.equal(finding.flaky, false);
  assert.match(output, /<- expected: /);
  assert.match(output, /was (released|deallocated) on bg\d[^]*ReleaseQueue::\w+ +runtime\/lifetime\/release_queue.cc:\d+/);
  assert.equal(finding.suspects.length, 5);
  shell(1, output.match(/^.*bridgefuzz replay .*$/m)[0], { cwd });
  shell(1, finding.reproduce, { cwd: root });
  bridgefuzz(0, ["replay", path.join("first", finding.case)], { cwd });
});

test("its ID survives another seed and engine, and a patch of one's own travels with it", () => {
  const own = path.join(cwd, "my own.patch");
  fs.writeFileSync(own, read(root, "fuzzers/faults/off-thread-release.patch").replaceAll("\n", "\r\n"));
  const args = ["--runs", "200", "--seed", "2", "--engine", "10", "--keep-going", "--fault", own];
  bridgefuzz(1, [...hunt, ...args, "--baseline", "first", "--out", "second"], { cwd });
  fs.rmSync(own);
  bridgefuzz(1, ["merge", "second", "--out", "moved"], { cwd });
  const { findings } = report(cwd, "second");
  assert.ok(findings.length <= 3);
  const same = findings.find(({ id }) => id === finding.id);
  assert.deepEqual([same.engine, same.baseline], ["10", "seen before"]);
  fs.rmSync(path.join(cwd, "second"), { recursive: true });
  shell(1, report(cwd, "moved").findings[0].reproduce, { cwd: root });
});

test("a known finding does not fail a run, until it expires", () => {
  const merge = ["merge", "first", "--out", "merged", "--known", "known.txt"];
  fs.writeFileSync(path.join(cwd, "known.txt"), `${finding.id} 2999-01-01 accepted`);
  assert.match(bridgefuzz(0, merge, { cwd }), /known until 2999-01-01: accepted/);
  fs.writeFileSync(path.join(cwd, "known.txt"), `${finding.id} 2001-01-01 accepted`);
  assert.match(bridgefuzz(1, merge, { cwd }), /expired after 2001-01-01/);
});

test("accepting one wrong-thread bug does not hide another", () => {
  fs.writeFileSync(path.join(cwd, "known.txt"), `${finding.id} 2999-01-01 accepted`);
  // The corpus makes sure that the known one comes first.
  fs.cpSync(path.join(cwd, "first", finding.case), path.join(cwd, "start/known.case"));
  const both = ["--corpus", "start", ...fault, "--fault", "off-thread-explicit-release", "--known", "known.txt"];
  bridgefuzz(1, [...hunt, "--runs", "5000", "--seed", "1", ...both, "--out", "both"], { cwd });
  const findings = report(cwd, "both").findings.filter(({ check }) => check === finding.check);
  assert.equal(findings.find(({ id }) => id === finding.id).status, "known");
  assert.ok(findings.some(({ status }) => status === "open"));
});

test("a finding of the baseline is gone only if its case passes", () => {
  const args = [...hunt, "--runs", "1", "--seed", "1", "--corpus", "corpus", "--baseline", "first", "--out", "third"];
  bridgefuzz(1, [...args, ...fault], { cwd });
  assert.deepEqual(report(cwd, "third").gone, []);
  bridgefuzz(0, args, { cwd });
  assert.equal(report(cwd, "third").gone[0].id, finding.id);
});

test("regress makes a strict case that fails if the bug comes back", () => {
  const args = ["regress", path.join("first/findings", finding.id), "-o", "kept.case"];
  bridgefuzz(0, args, { cwd });
  assert.match(read(cwd, "kept.case"), /^strict$/m);
  bridgefuzz(0, ["replay", "kept.case"], { cwd });
  bridgefuzz(1, ["replay", "kept.case", ...fault], { cwd });
  assert.match(bridgefuzz(2, args, { cwd }), /exists already/);
});

test("shrink keeps only what the failure needs", () => {
  const padded = failingCase.replace("main expect", "main new b plain\nbg1 gc\nmain link a b\nmain expect");
  const here = folder({ "big.case": padded });
  assert.match(bridgefuzz(0, ["shrink", "big.case", "-o", "small.case"], { cwd: here }), /5 operations to 2/);
  bridgefuzz(1, ["replay", "small.case"], { cwd: here });
});
