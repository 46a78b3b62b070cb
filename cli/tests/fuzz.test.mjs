// Runs alone, as it gives campaigns a few seconds by the clock.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, failingCase, folder, isWorking, narrow, passingCase, read, report, start, until, workersOf } from "./support.mjs";

const places = ["--corpus", "corpus", "--out", "results"];
const hasEntries = (cwd) => fs.existsSync(path.join(cwd, "corpus")) && cases(cwd, "corpus").length > 0;

test("a default run is clean, and runs every mode under both sanitizers", () => {
  const cwd = folder();
  bridgefuzz(0, ["fuzz", "--time", "5s", "--seed", "1", ...places], { cwd });
  const { format, verdict, environment, runs } = report(cwd, "results");
  assert.deepEqual([format, verdict], [1, "clean"]);
  assert.match(environment.engines["10"], /^10\.2\./);
  assert.ok(runs.every((run) => run.executions > 0));
  const fuzzed = runs.filter((run) => run.suite === "fuzz");
  assert.equal(new Set(fuzzed.map((run) => `${run.mode} ${run.sanitizer}`)).size, 10);
  assert.ok(fuzzed.every((run) => run.lines > 0));
  assert.equal(runs.filter((run) => run.suite === "parsers").length, 2);
  assert.deepEqual(cases(cwd, "results/corpus"), cases(cwd, "corpus"));
});

test("--runs is exact, and a second run resumes from the first", () => {
  const cwd = folder();
  const args = ["fuzz", "--runs", "30", "--no-seeds", "--jobs", "1", ...narrow, ...places];
  bridgefuzz(0, args, { cwd });
  const first = report(cwd, "results");
  assert.equal(first.runs[0].executions, 30);
  assert.ok(first.corpus.added > 0);
  bridgefuzz(0, args, { cwd });
  assert.equal(report(cwd, "results").corpus.loaded, first.corpus.added);
});

// Each takes many collections, and none reaches anything that the first does not.
const slowCopies = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`corpus/copy${i}.case`, `${passingCase}${"main gc\n".repeat(30)}`]),
  );

test("a corpus that is too large to load does not keep a run from fuzzing", () => {
  const cwd = folder(slowCopies(3000));
  bridgefuzz(0, ["fuzz", "--runs", "50", "--no-seeds", ...narrow, ...places], { cwd });
  assert.equal(report(cwd, "results").corpus.loaded, 200);
  bridgefuzz(0, ["fuzz", "--time", "3s", "--no-seeds", ...narrow, ...places], { cwd });
  const { corpus, runs } = report(cwd, "results");
  assert.ok(corpus.loaded >= 48 && corpus.loaded < corpus.entries, JSON.stringify(corpus));
  assert.ok(runs[0].executions > 0);
});

test("kept cases are cut down, and most have a feature that no shorter one has", () => {
  const cwd = folder();
  const args = ["fuzz", "--runs", "400", "--seed", "1", "--no-seeds", "--jobs", "1", ...narrow, ...places];
  bridgefuzz(0, args, { cwd });
  const [{ lines, executions }] = report(cwd, "results").runs;
  const kept = cases(cwd, "corpus").map((name) => read(cwd, "corpus", name).match(/^(main|bg\d) /gm)?.length ?? 0);
  const mean = kept.reduce((sum, each) => sum + each) / kept.length;
  // Most that run are a kept case and a few more lines, and a line that a pack shares counts once.
  assert.ok(mean < ((lines / executions) * 2) / 3, `${mean} lines are kept of ${lines / executions}`);
  bridgefuzz(0, ["corpus", "prune", ...places], { cwd });
  assert.ok(cases(cwd, "corpus").length > kept.length / 2, `${cases(cwd, "corpus").length} of ${kept.length}`);
});

test("the workers of a run are bounded by its jobs, not its targets", async () => {
  const cwd = folder();
  const { pid, ended } = start(["fuzz", "--time", "8s", "--jobs", "1", "--no-seeds", ...places], cwd);
  let code;
  let most = 0;
  ended.then((value) => (code = value));
  await until(() => {
    most = Math.max(most, workersOf(pid).length);
    return code !== undefined;
  });
  assert.equal(code, 0, JSON.stringify(report(cwd, "results").findings));
  assert.ok(most >= 2 && most <= 5, `${most}`);
});

test("reports count the lines that ran, and not those that were skipped", () => {
  const cwd = folder({ "a.case": `${passingCase}main release a\n` });
  assert.match(bridgefuzz(0, ["replay", "a.case", "--out", "results"], { cwd }), /skipped line 5/);
  assert.equal(report(cwd, "results").runs[0].lines, 2);
  assert.match(read(cwd, "results/summary.md"), /2 lines ran/);
});

test("an entry that fails is a finding and is set aside; one that is no case is left alone", () => {
  const cwd = folder({ "corpus/bad.case": failingCase, "corpus/notes.txt": "hello" });
  const output = bridgefuzz(1, ["fuzz", "--runs", "20", "--no-seeds", ...narrow, ...places], { cwd });
  assert.match(output, /left out: .*notes.txt/);
  assert.equal(report(cwd, "results").findings[0].check, "expect");
  assert.deepEqual(cases(cwd, "corpus/set-aside"), ["bad.case"]);
  assert.ok(fs.existsSync(path.join(cwd, "corpus/notes.txt")));
});

test("a killed worker is an error, not a finding", async () => {
  const cwd = folder();
  const { pid, ended } = start(["fuzz", "--time", "5m", "--no-seeds", ...narrow, ...places], cwd);
  await until(() => hasEntries(cwd));
  process.kill(workersOf(pid)[0], "SIGKILL");
  assert.equal(await ended, 3);
  const { verdict, errors, findings } = report(cwd, "results");
  assert.deepEqual([verdict, findings], ["error", []]);
  assert.match(errors[0], /killed by signal 9/);
});

for (const [signal, error] of [["SIGINT", "interrupted"], ["SIGKILL", "the run has not finished"]]) {
  test(`${signal} leaves a report, a sound corpus and no worker`, async () => {
    const cwd = folder();
    const { pid, ended } = start(["fuzz", "--time", "5m", "--no-seeds", ...narrow, ...places], cwd);
    await until(() => hasEntries(cwd));
    const workers = workersOf(pid);
    process.kill(pid, signal);
    await ended;
    assert.deepEqual(report(cwd, "results").errors, [error]);
    await until(() => !workers.some((worker) => isWorking(worker)));
    assert.match(bridgefuzz(0, ["corpus", "stats", "--corpus", "corpus"], { cwd }), /malformed +0/);
  });
}

test("prune keeps each mode's coverage, and drops what adds none", () => {
  const lines = "main new a extended\nmain drop a\nmain gc\n";
  const copies = Array.from({ length: 30 }, (_, i) => [`corpus/copy${i}.case`, `bridgefuzz 1\nmode rooted\n${lines}`]);
  const cwd = folder({
    ...Object.fromEntries(copies),
    "corpus/canary.case": `bridgefuzz 1\nmode canary\n${lines}`,
    "corpus/bad.case": failingCase,
  });
  bridgefuzz(1, ["corpus", "prune", "--jobs", "1", ...places], { cwd });
  const kept = cases(cwd, "corpus");
  assert.ok(kept.includes("canary.case") && kept.some((name) => name.startsWith("copy")));
  assert.ok(kept.length < 8, kept.join());
  assert.deepEqual(cases(cwd, "corpus/set-aside"), ["bad.case"]);
});

test("prune --time keeps whatever it has not judged", () => {
  const cwd = folder(slowCopies(3000));
  assert.match(bridgefuzz(0, ["corpus", "prune", "--time", "2s", ...places], { cwd }), /without a run/);
  const { entries, loaded } = report(cwd, "results").corpus;
  const kept = cases(cwd, "corpus").length;
  assert.ok(loaded > 0 && kept >= entries - loaded && kept < entries - loaded + 8, `${kept} ${loaded}`);
});
