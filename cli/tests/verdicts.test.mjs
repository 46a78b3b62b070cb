// A verdict is that of the latest run, whatever becomes of the run, its disk or its input.

import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, failingCase, folder, isWorking, narrow, passingCase, read, report, root, run, start, until } from "./support.mjs";

const reportFiles = ["report.json", "report.sarif", "junit.xml", "summary.md", "index.html"];
const saysClean = {
  "report.json": (text) => JSON.parse(text).verdict === "clean",
  "report.sarif": (text) => JSON.parse(text).runs[0].invocations[0].executionSuccessful,
  "junit.xml": (text) => !text.includes("<error"),
  "summary.md": (text) => /^## .*: clean/m.test(text),
  "index.html": (text) => /<title>.*clean/.test(text),
};
const cleanReports = (...parts) =>
  reportFiles.filter((name) => fs.existsSync(path.join(...parts, name)) && saysClean[name](read(...parts, name)));

const cleanRun = folder({ "a.case": passingCase, "bad.patch": "prose\n" });
bridgefuzz(0, ["replay", "a.case", "--out", "results"], { cwd: cleanRun });
assert.deepEqual(cleanReports(cleanRun, "results"), reportFiles);

// It has the clean results as `results`, `shard` and `out/latest`.
function afterCleanRun(files) {
  const cwd = folder(files);
  fs.cpSync(cleanRun, cwd, { recursive: true });
  for (const copy of ["shard", "out/first"]) fs.cpSync(path.join(cwd, "results"), path.join(cwd, copy), { recursive: true });
  fs.symlinkSync("first", path.join(cwd, "out/latest"));
  return cwd;
}
const project = { "bridgefuzz.json": "{}" };
const contents = (...parts) => reportFiles.map((name) => read(...parts, name));

// Without the launcher, which needs a disk that works.
const cli = path.join(root, "build/release-14/bin/bridgefuzz_cli");

// A checkout whose build kills the command that started it.
const fatalCheckout = folder({ "setup/build": "#!/bin/sh\nkill -s KILL $PPID\n" });
fs.chmodSync(path.join(fatalCheckout, "setup/build"), 0o755);

for (const [args, results, files] of [
  [["fuzz", ...narrow, "--out", "results"], "results"],
  [["fuzz", ...narrow, "--out", "results", "--baseline", "results"], "results"],
  [["replay", "a.case", "--out", "results"], "results"],
  [["stress"], "out/latest", project],
]) {
  test(`\`${args.join(" ")}\`, killed while it builds, leaves no clean report in ${results}`, () => {
    const cwd = afterCleanRun(files);
    run(null, cli, args, { cwd, env: { BRIDGEFUZZ_ROOT: fatalCheckout } });
    assert.deepEqual(cleanReports(cwd, results), []);
    assert.deepEqual(report(cwd, results).errors, ["the run has not finished"]);
  });
}

test("a full disk is exit 3, and no report is clean", () => {
  const cwd = afterCleanRun();
  // There is room for report.json, but not for index.html.
  const kibibytes = Math.floor((0.7 * fs.statSync(path.join(cwd, "results/index.html")).size) / 1024);
  const args = ["-c", `ulimit -f ${kibibytes}; exec "$@"`, "bash", cli, "merge", "shard", "--out", "results"];
  assert.match(run(3, "bash", args, { cwd, env: { BRIDGEFUZZ_ROOT: root } }), /cannot write .*index.html/);
  assert.deepEqual(cleanReports(cwd, "results"), []);
  assert.match(report(cwd, "results").errors[0], /cannot write .*index.html/);
});

test("a scratch folder that cannot be made is exit 3, with a report", () => {
  const cwd = afterCleanRun(project);
  const env = { BRIDGEFUZZ_ROOT: folder({ "build/scratch": "" }) };
  for (const [args, results] of [[["merge", "shard", "--out", "results"], "results"], [["fuzz"], "out/latest"]]) {
    run(3, cli, args, { cwd, env });
    assert.deepEqual(cleanReports(cwd, results), []);
    assert.match(report(cwd, results).errors[0], /cannot make a folder in .*scratch/);
  }
});

test("a summary that cannot be written at the end is in the report", { skip: !fs.existsSync("/dev/full") }, () => {
  const cwd = afterCleanRun();
  bridgefuzz(3, ["merge", "shard", "--out", "results", "--summary", "/dev/full"], { cwd });
  assert.deepEqual(cleanReports(cwd, "results"), []);
  assert.match(report(cwd, "results").errors[0], /No space left/);
});

test("bad input, and an output that cannot be written, are refused and lose nothing", () => {
  const cwd = afterCleanRun({ ...project, "known.txt": "\n3f2a91c0 some day\n" });
  const before = contents(cwd, "results");
  for (const [args, message] of [
    [["replay", "a.case", "--fault", "bad.patch", "--out", "results"], /no unified diff/],
    [["fuzz", ...narrow, "--fault", "bad.patch"], /no unified diff/],
    [["merge", "results", "--out", "results"], /both a result to merge and --out/],
    [["merge", "shard", "--out", "results", "--known", "known.txt"], /known.txt:2: /],
    [["merge", "shard", "--out", "results", "--summary", "absent/summary.md"], /--summary: .* no such folder/],
    [["merge", "shard", "--out", "results", "--summary", "shard"], /--summary: .* is a folder/],
    [["merge", "shard", "--out", "results", "--corpus", "a.case/corpus"], /a.case is not a writable folder/],
    [["coverage", "--out", "a.case/pages"], /a.case is not a writable folder/],
  ]) {
    assert.match(bridgefuzz(2, args, { cwd }), message);
    assert.deepEqual(contents(cwd, "results"), before);
    assert.deepEqual(fs.readdirSync(path.join(cwd, "out")), ["first", "latest"]);
    assert.equal(fs.readlinkSync(path.join(cwd, "out/latest")), "first");
  }
});

test("the results that a run replaces may be its baseline", () => {
  const cwd = folder({ ...project, "a.case": failingCase });
  bridgefuzz(1, ["replay", "a.case", "--out", "out/first"], { cwd });
  fs.symlinkSync("first", path.join(cwd, "out/latest"));
  const args = ["fuzz", ...narrow, "--runs", "1", "--seed", "1", "--jobs", "1", "--no-seeds"];
  for (const [more, results] of [[[], "out/latest"], [["--out", "out/first"], "out/first"]]) {
    bridgefuzz(1, [...args, "--baseline", results, ...more], { cwd });
    assert.deepEqual(report(cwd, results).findings.map(({ baseline }) => baseline), ["seen before"]);
  }
});

test("every report is UTF-8, whatever a log or a reason holds", () => {
  const cwd = folder({ "a.case": failingCase });
  bridgefuzz(1, ["replay", "a.case", "--out", "shard"], { cwd });
  const [{ id, log }] = report(cwd, "shard").findings;
  fs.writeFileSync(path.join(cwd, "known.txt"), `${id} 2001-01-01 ask Zoé`, "latin1");
  fs.writeFileSync(path.join(cwd, "shard", log), Buffer.concat([Buffer.from("René", "latin1"), Buffer.from("日".repeat(30_000))]));
  bridgefuzz(1, ["merge", "shard", "--out", "results", "--known", "known.txt"], { cwd });
  assert.match(read(cwd, "results/summary.md"), /ask Zo\\xe9/);
  for (const name of reportFiles) assert.ok(isUtf8(fs.readFileSync(path.join(cwd, "results", name))), name);
  assert.match(read(cwd, "results/summary.md"), /^Ren\\xe9日+$/m);
});

test("the host of a spec does not outlive a killed `spec`", async (t) => {
  const mark = 'NSFileManager.defaultManager.createFileAtPathContentsAttributes("spinning", null, null)';
  const cwd = folder({ "a.js": `it("spins", () => { ${mark}; for (;;); });` });
  const { pid, ended } = start(["spec", "a.js", "--mode", "rooted"], cwd);
  let code;
  ended.then((value) => (code = value));
  await until(() => fs.existsSync(path.join(cwd, "spinning")) || code !== undefined);
  const host = Number(run(0, "pgrep", ["-P", `${pid}`, "bridge_host"]));
  t.after(() => isWorking(host) && process.kill(host, "SIGKILL"));
  process.kill(pid, "SIGKILL");
  await until(() => !isWorking(host));
});

test("a fault may come from any tool that makes unified diffs, and a refusal says why", () => {
  const file = "runtime/lifetime/a.cc";
  const [old, changed] = ["one\ntwo\nthree\n", "one\n2\nthree\n"];
  const others = ["base", "bridges", "fuzzers", "host", "sanitizers", "stress"].map((name) => [`${name}/b.cc`, ""]);
  const cwd = folder({ ...Object.fromEntries(others), [file]: old, [`${file}.new`]: changed, "copy.cc": changed });
  const apply = (code, text) => {
    fs.writeFileSync(path.join(cwd, "own.patch"), text);
    const script = 'source "$0/setup/common.sh"; source "$0/setup/faults.sh"; root=$PWD; apply_patches "$PWD/patched" own.patch';
    return run(code, "bash", ["-c", script, root], { cwd });
  };

  const hunk = "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n";
  const time = "\t2030-01-31 12:00:00.000000000 +0000";
  const named = (before, after) => `--- ${before}\n+++ ${after}\n${hunk}`;
  for (const text of [
    `diff --git a/${file} b/${file}\nindex 4cb29ea..f04eb26 100644\n${named(`a/${file}`, `b/${file}`)}`,
    `diff --git ${file} ${file}\nindex 4cb29ea..f04eb26 100644\n${named(file, file)}`,
    named(`${file}.orig${time}`, `./${file}${time}`),
    run(1, "diff", ["-u", file, `${file}.new`], { cwd }),
    run(1, "diff", ["-u", path.join(cwd, file), path.join(cwd, "copy.cc")], { cwd }),
  ]) {
    apply(0, text);
    assert.deepEqual([read(cwd, "patched", file), read(cwd, "patched/changed")], [changed, `${file}\n`], text);
  }

  assert.match(apply(2, named("a/docs/a.md", "b/docs/a.md")), /changes b\/docs\/a.md, which is no file in .* runtime/);
  assert.match(apply(2, named(file, file).replace("-two", "-zwei")), /searching for:\none\nzwei/);
  assert.match(apply(2, named(file, file).replace("-two\n+2", "-2\n+two")), /have its change already/);
});
