import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, failingCase, folder, isWorking, narrow, report, start, until, workersOf } from "./support.mjs";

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
