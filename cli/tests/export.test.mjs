import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, folder, read, report, root } from "./support.mjs";

const seeds = path.join(root, "corpora/seeds");
// Loaded first, it leaves an exported spec with only Foundation and TNSApi, as in NativeScript's runner.
const withoutLibrary = { "0.spec.js": 'Object.defineProperty(globalThis, "FuzzLink", { value: undefined });' };

test("a folder of seeds passes as one spec in every mode, and its core cases need no library", () => {
  const cwd = folder(withoutLibrary);
  const output = bridgefuzz(0, ["export", seeds, "-o", "seeds.spec.js"], { cwd });
  assert.match(output, new RegExp(`wrote seeds.spec.js: ${cases(seeds).length} cases, of which \\d+ need the fixture library`));
  assert.match(output, /race-rewrap-against-drain.case: left out: its schedules/);
  assert.match(output, /left out: line \d+, `start-runtime`, as a spec has no runtimes/);
  assert.doesNotMatch(output, /`start-worker`|`on-dealloc`|`give`| fails in /);

  const executions = (...files) => {
    bridgefuzz(0, ["spec", ...files, "--mode", "all", "--out", "results"], { cwd });
    const { runs } = report(cwd, "results");
    assert.equal(runs.length, 5);
    return Math.min(...runs.map((run) => run.executions));
  };
  assert.ok(executions("seeds.spec.js") >= 30);
  assert.ok(executions("0.spec.js", "seeds.spec.js") >= 10);
});

const proof = (fault) => read(root, `fuzzers/faults/${fault}.case`);
const onlyClosingFails = "bridgefuzz 1\nmain new a extended\nbg1 own a a\n";
for (const [fault, text, mode, ...libraries] of [
  ["off-thread-release", proof("off-thread-release"), "resurrecting", true, false],
  ["defer-everything", proof("defer-everything"), "resurrecting", true, false],
  ["rewrap-retains-again", proof("rewrap-retains-again"), "resurrecting", true, false],
  ["rewrap-skips-protect", proof("rewrap-skips-protect"), "resurrecting", true, false],
  ["weak-key-follows-wrapper", proof("weak-key-follows-wrapper"), "canary", true, false],
  ["protection-outrun", onlyClosingFails, "resurrecting", true, false],
  ["pointer-ctor-over-release", proof("pointer-ctor-over-release"), "resurrecting", true],
]) {
  test(`the export of a case that finds ${fault} fails with it`, () => {
    const cwd = folder({ "a.case": text, ...withoutLibrary });
    bridgefuzz(0, ["export", "a.case", "-o", "a.spec.js", "--mode", mode], { cwd });
    for (const hasLibrary of libraries) {
      const args = ["spec", ...(hasLibrary ? [] : ["0.spec.js"]), "a.spec.js", "--mode", mode];
      assert.match(bridgefuzz(0, args, { cwd }), /1 passed/);
      assert.match(bridgefuzz(1, [...args, "--fault", fault], { cwd }), /after `.*`, expected: /);
    }
  });
}

test("a case that fails gives a spec that fails", () => {
  const cwd = folder({ "a.case": "bridgefuzz 1\nmode rooted\nmain new a plain\nmain expect a dead\n" });
  assert.match(bridgefuzz(0, ["export", "a.case", "-o", "a.spec.js"], { cwd }), /fails in rooted/);
  assert.match(bridgefuzz(1, ["spec", "a.spec.js"], { cwd }), /expect: a is alive/);
});

test("a case is not exported if it fails, but its spec would pass", () => {
  const inSecondRuntime = "bridgefuzz 1\nmode rooted\nmain start-runtime r\nmain@r new a plain\n";
  const cwd = folder({
    "fails.case": `${inSecondRuntime}main expect a dead\n`,
    "finds.case": `${inSecondRuntime}main@r drop a\nbg1@r gc\n`,
  });
  const refusal = (...args) => bridgefuzz(2, ["export", ...args, "-o", "a.spec.js"], { cwd });
  assert.match(refusal("fails.case"), /fails in rooted\S* \(expect: a is alive.*\), but its spec would not/);
  assert.match(refusal("finds.case", "--fault", "off-thread-release"), /\(dealloc-thread: .*\), but its spec would not/);
  assert.deepEqual(fs.readdirSync(cwd).sort(), ["fails.case", "finds.case"]);
});

test("what a spec leaves out, or does not reach, counts as skipped", () => {
  const cwd = folder({
    "lines.case": "bridgefuzz 1\nmode rooted\nmain new a plain\nmain teardown-first\n",
    "young.case": "bridgefuzz 1\nmode rooted\nmain new a plain\nmain drop a\nmain gc minor\n",
  });
  bridgefuzz(0, ["export", ".", "-o", "a.spec.js"], { cwd });
  // As if the young collection had gone another way when it was recorded.
  const spec = read(cwd, "a.spec.js").replace(/("line":"main +gc minor".*"answer":\[)/, '$1"population 9",');
  fs.writeFileSync(path.join(cwd, "a.spec.js"), spec);
  assert.match(bridgefuzz(0, ["spec", "a.spec.js"], { cwd }), /^1 passed, 0 failed, 2 skipped$/m);
});

test("a bad case among good ones is named, and nothing is written", () => {
  const cwd = folder({ "cases/a.case": proof("off-thread-release"), "cases/b.case": "bridgefuzz 1\nmain dorp a\n" });
  assert.match(bridgefuzz(2, ["export", "cases", "-o", "a.js"], { cwd }), /b.case:2:6: unknown operation/);
  assert.deepEqual(fs.readdirSync(cwd), ["cases"]);
});

test("a file's name stays text in the spec", () => {
  const name = "a\"'`${x}<script>\u2028.case";
  const cwd = folder({ [name]: read(seeds, "release-waits-for-main.case") });
  bridgefuzz(0, ["export", name, "-o", "a.spec.js", "--mode", "rooted"], { cwd });
  bridgefuzz(0, ["spec", "a.spec.js", "--mode", "rooted"], { cwd });
});
