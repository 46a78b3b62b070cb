// The built-in adapters: node-gtk, self and nativescript.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, folder, read, report, root, run, shell } from "./support.mjs";

const adapter = path.join(root, "bridges/adapters/node-gtk");
const bugs = path.join(adapter, "bugs");
const bug = (name) => path.join(bugs, `${name}.case`);

test("node-gtk 4.1.1 loses the state of an object that another thread retains, and 0.14.0 does not", () => {
  const cwd = folder();
  assert.match(bridgefuzz(1, ["replay", bug("state-lost"), "--out", "results"], { cwd }), /state: the wrapper of a was retired/);
  const { findings, runs, checks_off: off } = report(cwd, "results");
  assert.deepEqual([findings[0].bridge, runs[0].bridge], ["node-gtk@4.1.1", "node-gtk@4.1.1"]);
  assert.ok(off.some(({ check, reason }) => check === "dealloc-thread" && /does not promise/.test(reason)));
  for (const file of ["summary.md", "index.html", "junit.xml"]) assert.match(read(cwd, "results", file), /does not promise which thread/);
  bridgefuzz(0, ["replay", bug("state-lost"), "--bridge", "node-gtk@0.14.0"]);
  bridgefuzz(0, ["replay", bug("state-lost"), "--bridge", "builtin", "--mode", "rooted/all"]);
});

for (const name of ["consumed-argument", "override-result"]) {
  test(`node-gtk 0.14.0 has the fault ${name}, and 4.1.1 does not`, () => {
    assert.match(bridgefuzz(1, ["replay", bug(name)]), /retain-count|early-dealloc/);
    bridgefuzz(0, ["replay", bug(name), "--bridge", "node-gtk@4.1.1"]);
  });
}

test("the stand-alone scripts agree", () => {
  for (const [name, faulty, sound] of [
    ["state-lost", "4.1.1", "0.14.0"],
    ["consumed-argument", "0.14.0", "4.1.1"],
    ["override-result", "0.14.0", "4.1.1"],
  ]) {
    const script = path.join(bugs, `${name}.js`);
    assert.match(run(1, path.join(bugs, "run"), [faulty, "asan", script]), /AssertionError/);
    run(0, path.join(bugs, "run"), [sound, "asan", script]);
  }
  assert.match(run(1, path.join(bugs, "run"), ["4.1.1", "asan", path.join(bugs, "wrong-handler.js")]), /2 !== 1/);
});

test("each listed case of node-gtk fails with an ID that is known for its version", () => {
  for (const name of cases(bugs)) {
    const version = read(bugs, name).match(/^bridge node-gtk@(.*)$/m)[1];
    const [, id] = bridgefuzz(1, ["replay", path.join(bugs, name)]).match(/; ID (\w+)/);
    assert.match(read(adapter, `known-${version}.txt`), new RegExp(`^${id} `, "m"), name);
  }
});

test("a known bug that strikes first in a fresh process hides no other", () => {
  const cwd = folder({
    "start/a.case": "bridgefuzz 1\nmain create a extended\nmain wrap a\n",
    "start/b.case": "bridgefuzz 1\nmain create a extended\nmain wrap a retained-argument\n",
  });
  const bridge = ["--bridge", "node-gtk@4.1.1"];
  const [, alone] = bridgefuzz(1, ["replay", "start/b.case", ...bridge], { cwd }).match(/; ID (\w+)/);
  fs.writeFileSync(path.join(cwd, "known.txt"), `${alone} 2999-01-01 accepted`);
  const search = ["--no-seeds", "--corpus", "start", "--runs", "2", "--seed", "1", "--jobs", "1", "--known", "known.txt"];
  bridgefuzz(1, ["fuzz", ...bridge, ...search, "--out", "results"], { cwd });
  const [finding] = report(cwd, "results").findings;
  assert.deepEqual([finding.check, finding.earlier_cases], ["retain-count", 1]);
});

test("fuzzing node-gtk from nothing finds a bug, and shrinks it", () => {
  const cwd = folder();
  const args = ["fuzz", "--bridge", "node-gtk", "--no-seeds", "--target", "core", "--corpus", "corpus", "--out", "results"];
  bridgefuzz(1, [...args, "--runs", "5000", "--seed", "1"], { cwd });
  const { findings } = report(cwd, "results");
  assert.ok(findings[0].operations <= 12, read(cwd, "results", findings[0].case));
  assert.match(read(cwd, "results", findings[0].case), /^bridge node-gtk@4.1.1$/m);
  shell(1, findings[0].reproduce, { cwd: root });
});

test("stress runs every scenario on an outside bridge", () => {
  const cwd = folder();
  bridgefuzz(0, ["stress", "--bridge", "self", "--mode", "rooted/all", "--time", "1s", "--out", "results"], { cwd });
  const ran = report(cwd, "results").runs.filter(({ executions }) => executions > 0);
  assert.deepEqual(ran.map(({ target }) => `${target}.js`), fs.readdirSync(path.join(root, "stress/external")));
});

test("self is clean in every mode, and a planted fault shows through its public API", () => {
  const cwd = folder();
  const args = ["fuzz", "--bridge", "self", "--no-seeds", "--corpus", "corpus", "--out", "results"];
  bridgefuzz(0, [...args, "--runs", "300"], { cwd });
  const { runs, progress } = report(cwd, "results");
  assert.equal(new Set(runs.map(({ mode }) => mode)).size, 5);
  assert.deepEqual([...new Set(runs.map(({ target }) => target))], ["core", "objects", "blocks", "scale", "runtimes"]);
  assert.ok(progress.every(({ samples }) => samples.at(-1).edges > 0));

  const proof = path.join(root, "fuzzers/faults/off-thread-release.case");
  const shrink = ["shrink", proof, "-o", "small.case", "--bridge", "self", "--mode", "resurrecting"];
  assert.match(bridgefuzz(0, [...shrink, "--fault", "off-thread-release"], { cwd }), /dealloc-thread/);
  bridgefuzz(0, ["replay", "small.case"], { cwd });
});

test("the doctor finds the promises of one of our modes from outside", () => {
  const output = bridgefuzz(0, ["doctor", "--bridge", "self", "--mode", "canary"]);
  const rows = [...output.split("appears to keep")[1].matchAll(/^(\w+) {2,}(\S+) {2,}(\S+)$/gm)];
  assert.equal(rows.length, 10);
  for (const [line, , declared, apparent] of rows) assert.equal(apparent, declared, line);
});

test("nativescript takes its command from the project, and the rest from its adapter", () => {
  assert.match(bridgefuzz(2, ["fuzz", "--bridge", "nativescript"]), /needs a command/);
  run(0, path.join(root, "setup/build"), ["asan-10", "bridge_host"]);
  const command = [path.join(root, "build/asan-10/bin/bridge_host"), "run", "{agent}"];
  const text = (kind) => `bridgefuzz 1\nmain obtain a constructor ${kind}\nmain retain a\nmain drop a\nmain gc\n`;
  const cwd = folder({
    "bridgefuzz.json": JSON.stringify({ bridges: { nativescript: { command } } }),
    "typescript.case": text("typescript"),
    "extended.case": text("extended"),
  });
  bridgefuzz(0, ["replay", "typescript.case", "--bridge", "nativescript"], { cwd });
  // Our runtime protects these, which upstream does not.
  bridgefuzz(1, ["replay", "extended.case", "--bridge", "nativescript"], { cwd });
});

test("flags that a bridge cannot honour are refused", () => {
  for (const [args, message] of [
    [["--bridge", "node-gkt"], /did you mean 'node-gtk'/],
    [["--bridge", "node-gtk@no/such/folder"], /neither a version nor a folder/],
    [["--bridge", "self@1"], /takes no version/],
    [["--bridge", "node-gtk", "--mode", "rooted"], /not for node-gtk/],
    [["--bridge", "node-gtk", "--fault", "off-thread-release"], /not for node-gtk/],
    [["--bridge", "node-gtk", "--sanitizer", "tsan"], /runs under asan or none/],
    [["--bridge", "node-gtk", "--target", "races"], /has no schedule points/],
  ]) {
    assert.match(bridgefuzz(2, ["fuzz", ...args]), message);
  }
});
