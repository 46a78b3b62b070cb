// A project's own bridge. It is GJS, which has neither V8 nor a sanitizer.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { bridgefuzz, findProgram, folder, read, report, root, run, start, until, workersOf } from "./support.mjs";

const example = path.join(root, "examples/gjs");
const collecting = "bridgefuzz 1\nbridge gjs\nmain new a plain\nmain drop a\nmain gc\nmain turn\nmain gc minor\n";

// `script` follows the example's adapter, and `fields` replace those of its entry.
function project(script = "", fields = {}) {
  const { gjs } = JSON.parse(read(example, "bridgefuzz.json")).bridges;
  // Each command has an argument by which its processes can be found.
  const mark = `mark-${process.pid}-${Math.random()}`;
  const cwd = folder({
    "bridgefuzz.json": JSON.stringify({ bridges: { gjs: { ...gjs, command: [...gjs.command, mark], ...fields } } }),
    "adapter.js": `${read(example, "adapter.js")}\n${script}\n`,
    "a.case": collecting,
  });
  return { cwd, running: () => run(0, "ps", ["-axo", "args="]).includes(mark) };
}
const young = { capabilities: ["young-collections"] };

test("init writes an adapter that says what to fill in, also beside a project", () => {
  const cwd = folder();
  assert.match(bridgefuzz(0, ["init", "--bridge"], { cwd }), /doctor --bridge my-bridge/);
  assert.match(bridgefuzz(2, ["doctor", "--bridge", "my-bridge"], { cwd }), /cannot start your-js-engine/);
  assert.match(bridgefuzz(2, ["init", "--bridge"], { cwd }), /adapter.js exists already/);
  fs.rmSync(path.join(cwd, "adapter.js"));
  const before = read(cwd, "bridgefuzz.json");
  assert.match(bridgefuzz(0, ["init", "--bridge"], { cwd }), /add this to bridgefuzz.json:\n {2}"bridges"/);
  assert.equal(read(cwd, "bridgefuzz.json"), before);
});

test("a mistake in the entry is named", () => {
  for (const [fields, message] of [
    [{ capabilities: ["calbacks"] }, /capabilities\[0\].*did you mean 'callbacks'/],
    [{ capabilities: ["blocks"] }, /claims 'blocks', which the gobject fixtures lack/],
    [{ promises: { stateOf: "everyone" } }, /stateOf/],
    [{ adapter: "none.js" }, /there is no .*none.js/],
    [{ objects: undefined }, /'objects' is missing/],
  ]) {
    assert.match(bridgefuzz(2, ["replay", "a.case"], project("", fields)), message);
  }
});

describe("GJS", { skip: !findProgram("gjs") && "it is not installed" }, () => {
  test("the manual's adapter is the example, and both files are under 60 lines", () => {
    const files = ["adapter.js", "bridgefuzz.json"].map((name) => read(example, name));
    assert.ok(files.join("").split("\n").length < 60);
    assert.ok(read(root, "docs/bridges.md").includes(files[0]));
  });

  test("it fuzzes by the model's states, and the report says that no sanitizer saw it", () => {
    const { cwd, running } = project("", { capabilities: ["timers", "native-weak"] });
    bridgefuzz(0, ["fuzz", "--bridge", "gjs", "--no-seeds", "--runs", "60", "--out", "results"], { cwd });
    const { checks_off: off, corpus } = report(cwd, "results");
    assert.ok(off.some(({ reason }) => reason === "no sanitizer saw the bridge"));
    assert.ok(corpus.added > 0 && fs.existsSync(path.join(cwd, "out/corpus-gjs")));
    assert.ok(!running());
  });

  test("a result that it has wrapped during construction is no leak", () => {
    const saved = path.join(root, "corpora/regressions/a-wrapped-result-does-not-float.case");
    assert.match(bridgefuzz(0, ["replay", saved, "--bridge", "gjs"], project()), /^1 passed/m);
  });

  test("each listed bug shows in its script, and in its case under a known ID", (t) => {
    if (run(0, "gjs", ["--version"]).trim() !== "gjs 1.74.2") return t.skip("they are listed for another version");
    for (const [name, status] of [["callback-argument-leaks", 1], ["disconnect-on-thread", 139]]) {
      const bug = path.join(example, "bugs", name);
      run(status, "sh", ["-c", '"$@" || exit', "sh", path.join(example, "bugs/run"), `${bug}.js`]);
      const [, id] = bridgefuzz(1, ["replay", `${bug}.case`], project()).match(/; ID (\w+)/);
      assert.match(read(example, "known-1.74.2.txt"), new RegExp(`^${id} .* ${name}$`, "m"));
    }
  });

  test("the doctor names a promise that is not kept", () => {
    const output = bridgefuzz(1, ["doctor", "--bridge", "gjs"], project("", { capabilities: [], promises: { stateOf: "nobody" } }));
    assert.match(output, /^ok +main +wrap a retained$/m);
    assert.match(output, /^FAILED +the case for stateOf, as declared/m);
    assert.match(output, /^stateOf +nobody +all$/m);
  });

  for (const [what, script, fields, message] of [
    ["a command that fails", "", { command: ["sh", "-c", "echo no licence; exit 7"] }, /status 7[^]*no licence/],
    ["a command that never answers", "while (true);", { startSeconds: 1 }, /not ready within 1 s/],
    ["an adapter that throws as it loads", "throw new Error('typo');", {}, /before the agent was ready[^]*typo/],
    ["an adapter that throws later", "fuzzAdapter.collectYoung = () => { throw new Error('typo'); };", young, /collectYoung\(\) threw Error: typo/],
    ["an adapter that lacks a member", "", young, /has no collectYoung\(\)/],
    ["a collector that collects nothing", "fuzzAdapter.collect = () => {};", {}, /collects nothing/],
    ["a sanitizer that is not there", "", { sanitizer: "asan" }, /asan, which is not in its process/],
  ]) {
    test(`${what} is bad input, and no finding`, () => {
      const { cwd, running } = project(script, fields);
      const output = bridgefuzz(2, ["replay", "a.case"], { cwd });
      assert.match(output, message);
      assert.doesNotMatch(output, /; ID /);
      assert.ok(!running());
    });
  }

  test("fuzz and stress refuse it alike", () => {
    for (const command of ["fuzz", "stress"]) {
      assert.match(bridgefuzz(2, [command, "--bridge", "gjs"], project("fuzzAdapter.collect = () => {};")), /collects nothing/);
    }
  });

  for (const [check, body, stack] of [
    ["crash", "imports.system.breakpoint()", /ERROR: bridgefuzz: TRAP\n +#0 /],
    ["hang", "GLib.usleep(1e9)", /Thread \d+:\n[^]* in g_usleep /],
  ]) {
    test(`a ${check} is a finding, with its case and the bridge's stacks`, () => {
      const { cwd, running } = project(`fuzzAdapter.collectYoung = () => ${body};`, young);
      bridgefuzz(1, ["replay", "a.case", "--out", "results"], { cwd });
      const [finding] = report(cwd, "results").findings;
      assert.equal(finding.check, check);
      assert.match(finding.timeline.at(-1).text, /gc minor/);
      assert.match(read(cwd, "results", finding.log), stack);
      assert.ok(!running());
    });
  }

  test("no process outlives a worker that is killed", async () => {
    const { cwd, running } = project("GLib.spawn_command_line_async(`sh -c 'sleep 999; :' ${ARGV[0]}`);", { capabilities: [] });
    const { pid, ended } = start(["fuzz", "--bridge", "gjs", "--no-seeds", "--jobs", "1", "--time", "10m"], cwd);
    await until(running);
    for (const worker of workersOf(pid)) process.kill(worker, "SIGKILL");
    assert.equal(await ended, 3);
    await until(() => !running());
  });
});
