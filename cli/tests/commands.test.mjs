import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, failingCase, folder, launcher, passingCase, read, report, run, shell } from "./support.mjs";

test("each command has help with examples, and the manual has each of its flags", () => {
  const manual = read(path.dirname(launcher), "docs/commands.md");
  const names = [...bridgefuzz(0, ["--help"]).matchAll(/^ {2}([a-z]+) {2,}/gm)].map((match) => match[1]);
  assert.ok(names.includes("fuzz"));
  for (const name of names) {
    const help = run(0, "./bridgefuzz", [name, "--help"], { cwd: path.dirname(launcher) });
    assert.match(help, new RegExp(`Examples:\\n {2}\\./bridgefuzz ${name}`));
    for (const word of [`\`${name}`, ...help.match(/--[a-z-]+/g)]) {
      assert.ok(manual.includes(word), `docs/commands.md lacks ${word}`);
    }
  }
});

test("the launcher works through a relative link", () => {
  const cwd = folder();
  fs.symlinkSync(path.relative(cwd, launcher), path.join(cwd, "link"));
  assert.match(run(0, "./link", ["operations"], { cwd }), /release-counterpart/);
});

test("bad usage exits with 2, names the cause and leaves no results", () => {
  const cwd = folder({ "a.case": passingCase, "bad.patch": "prose\n", "known.txt": "3f2a91c0 soon x\n" });
  for (const [args, message] of [
    [["fuz"], /did you mean 'fuzz'/],
    [["fuzz", "--tim", "3"], /did you mean '--time'/],
    [["fuzz", "--time", "soon"], /--time: 'soon' is not a time/],
    [["fuzz", "--time", "1s", "--runs", "5"], /either --time or --runs/],
    [["fuzz", "--mode", "resurrecting", "--engine", "14"], /kFinalizer/],
    [["fuzz", "--fault", "off-thread-relase"], /did you mean 'off-thread-release'/],
    [["fuzz", "--known", "known.txt"], /known.txt:1: 'soon' is not an expiry date/],
    [["fuzz", "--corpus", path.join(path.dirname(launcher), "corpora/seeds")], /for reviewed cases/],
    [["fuzz", "--out", "a.case"], /cannot write to a.case/],
    [["replay", "absent.case"], /cannot read absent.case/],
    [["replay", "a.case", "--fault", "bad.patch"], /does not apply/],
    [["shrink", "a.case", "-o", "b.case"], /does not fail/],
    [["run", "absent.js"], /cannot read absent.js/],
    [["spec", "."], /no .js files/],
  ]) {
    assert.match(bridgefuzz(2, args, { cwd }), message);
  }
  assert.deepEqual(fs.readdirSync(cwd).sort(), ["a.case", "bad.patch", "known.txt"]);
});

test("replay: a malformed case gives its line and column, and a huge one is refused", () => {
  const cwd = folder({ "a.case": "bridgefuzz 1\nmain new a plain\nmain dorp a\n", "huge.case": passingCase });
  assert.match(bridgefuzz(2, ["replay", "a.case"], { cwd }), /a.case:3:6: .*did you mean 'drop'/);
  fs.truncateSync(path.join(cwd, "huge.case"), 100 << 20);
  assert.match(bridgefuzz(2, ["replay", "huge.case"], { cwd }), /1 MiB/);
});

test("replay: a false expect exits with 1, and the printed command does too", () => {
  const cwd = folder({ "it's.case": failingCase, "good.case": passingCase });
  const output = bridgefuzz(1, ["replay", "it's.case", "--repeat", "3"], { cwd });
  assert.match(output, /at line 4/);
  assert.match(output, /reproduced 3 of 3/);
  shell(1, output.match(/^.*bridgefuzz replay .*$/m)[0], { cwd });
  assert.match(bridgefuzz(1, ["replay", ".", "--out", "results"], { cwd }), /^1 passed, 1 failed$/m);
  assert.equal(report(cwd, "results").findings[0].check, "expect");
});

test("replay: gc-stress makes both engines collect, and the timeline says where", () => {
  const lines = "repeat 100\nmain new a plain\nmain set a 1\nend\n";
  const cwd = folder({ "a.case": `bridgefuzz 1\noption gc-stress\n${lines}` });
  for (const mode of ["resurrecting", "canary/all"]) {
    const output = bridgefuzz(0, ["replay", "a.case", "--trace", "--mode", mode, "--sanitizer", "asan"], { cwd });
    assert.ok(output.split("V8 collects garbage by itself").length > 5, output);
  }
});

test("replay: shows skips, traces each object, and warns of another environment", () => {
  const cwd = folder({
    "a.case": `bridgefuzz 1
mode rooted
engine 99
# found with commit: 0123abc
main new a extended
bg1 retain a
main drop a
main call a
bg2 release a
main settle
`,
  });
  const output = bridgefuzz(0, ["replay", "a.case", "--trace"], { cwd });
  assert.match(output, /skipped line 8/);
  assert.match(output, /made +on main +by step 1: main +new a extended\n( {8}.* runtime\/.*:\d+\n)+ +at /);
  assert.match(output, /retained +on bg1 +by step 2/);
  assert.match(output, /deallocated +on main/);
  assert.match(output, /names the engine '99', which is absent/);
  assert.match(output, /found with commit 0123abc, but this is/);
});

test("replay: a strict case fails if it skips a line", () => {
  const body = "mode rooted\nmain new a plain\nmain drop a\nmain call a\n";
  const cwd = folder({ "a.case": `bridgefuzz 1\nstrict\n${body}` });
  assert.match(bridgefuzz(1, ["replay", "a.case"], { cwd }), /call a` was skipped/);
});

test("run: prints, honours --mode, and gives an error's place", () => {
  const cwd = folder({
    "mode.js": 'console.log(require("ns:runtime").getConfig("wrapperLifetimeMode"));',
    "throws.js": "\nsetTimeout(() => { null.x; });",
  });
  assert.match(bridgefuzz(0, ["run", "mode.js"], { cwd }), /^resurrecting$/m);
  assert.match(bridgefuzz(0, ["run", "mode.js", "--mode", "canary"], { cwd }), /^canary$/m);
  assert.match(bridgefuzz(1, ["run", "throws.js"], { cwd }), /throws.js:2/);
});

test("spec: a failed spec is a finding, and no spec is not clean", () => {
  const cwd = folder({
    "specs/a.spec.js": 'it("holds", () => expect(1).toBe(1)); it("breaks", () => expect(1).toBe(2));',
    "specs/worker.js": 'throw new Error("this is no spec");',
    "empty.js": "",
  });
  assert.match(bridgefuzz(1, ["spec", "specs", "--out", "results"], { cwd }), /^1 passed, 1 failed$/m);
  assert.match(report(cwd, "results").findings[0].title, /^breaks: Expected 1 to be 2/);
  bridgefuzz(3, ["spec", "empty.js"], { cwd });
});

test("doctor: every assumption holds here, and one that fails is one line", () => {
  const healthy = bridgefuzz(0, ["doctor"]);
  for (const claim of ["asan-14 loads", "tsan-14 loads", "weak references are nil", "TSan sees a race"]) {
    assert.match(healthy, new RegExp(`^ok .*${claim}`, "m"));
  }
  const env = { ASAN_OPTIONS: "handle_abort=0:symbolize=0" };
  const failed = bridgefuzz(3, ["doctor", "--sanitizer", "asan"], { env }).match(/^FAILED.*/gm);
  assert.equal(failed.length, 3, failed.join("\n"));
  assert.match(failed[0], /expected a report .*\(probe options, asan-14\); needed for /);
  assert.match(failed[1], /inlined frames: expected .*\(probe program-lines, asan-14\); needed for /);
  assert.match(failed[2], /probe library-lines/);
});

test("doctor: the self-test notices a sanitizer that is switched off", () => {
  const args = ["doctor", "--self-test", "--mode", "rooted", "--engine", "14", "--sanitizer", "tsan"];
  assert.match(bridgefuzz(0, args), /ok +tsan-14 reports a deliberate data-race/);
  assert.match(bridgefuzz(3, args, { env: { TSAN_OPTIONS: "report_bugs=0" } }), /could not show .* data-race/);
  const withoutLines = { TSAN_OPTIONS: "stack_trace_format='    #%n %f'" };
  assert.match(bridgefuzz(3, args, { env: withoutLines }), /could not show .* data-race, with file and line/);
});
