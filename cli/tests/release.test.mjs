// Runs alone, as the gate runs unit tests in the one build tree that has faults.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, commit, failingCase, folder, narrow, read, report, root, run, shell } from "./support.mjs";
import { UserServices } from "./workflow.mjs";

const gate = ["gate", "--time", "1s", "--seed", "1", "--depth", "0", "--objects", "64", "--engine", "14", ...narrow, "--out", "results"];

test("the gate passes, and records what it ran with", () => {
  const cwd = folder();
  bridgefuzz(0, gate, { cwd });
  const { environment, runs, warnings } = report(cwd, "results");
  assert.deepEqual([...new Set(runs.map(({ suite }) => suite))], ["self-test", "unit", "spec", "corpus", "fuzz", "stress", "explore"]);
  assert.match(environment.compiler, /^clang \d+/);
  assert.ok(environment.suppressions.length > 0);
  assert.match(warnings[0], /narrowed/);
});

test("the gate fails with a fault", () => {
  const cwd = folder();
  bridgefuzz(1, [...gate, "--fault", "off-thread-release"], { cwd });
  assert.ok(report(cwd, "results").findings.some(({ check }) => check === "dealloc-thread"));
});

const plugin = {
  "ios/Sources/Box.h": "#import <Foundation/Foundation.h>\n@interface Box : NSObject\n- (void)open;\n@end\n",
  "ios/Sources/Box.m": '#import "Box.h"\n@implementation Box\n- (void)open {\n  *(volatile int *)8 = 1;\n}\n@end\n',
  "ios/bridgefuzz.json": JSON.stringify({ native: { sources: ["Sources"] }, classes: { Box: { methods: { open: {} } } } }),
};

function runTwoNights(unpackedLauncher) {
  const repository = folder(plugin);
  commit(repository);
  run(0, unpackedLauncher, ["init", "--ci", "ios", "--source", path.dirname(unpackedLauncher)], { cwd: repository });
  const head = commit(repository);
  const github = new UserServices(repository);
  github.caches.set("bridgefuzz-ios.Here.X.0", folder());
  const inputs = { time: "1s", "prune-time": "1m", arguments: "--target project --mode rooted --no-seeds" };
  for (const baseline of [undefined, "unchanged"]) {
    // A night loads the carried corpus first, so it meets the crash however short it is.
    const corpus = path.join(github.newestCache, "ios/out/corpus");
    fs.mkdirSync(corpus, { recursive: true });
    fs.writeFileSync(path.join(corpus, "crash.case"), "bridgefuzz 1\nmain new a Box\nmain invoke a open\n");
    const night = github.runNight("bridgefuzz-ios.yml", { inputs, codes: { Fuzz: 1, Report: 1 } });
    const { environment, findings, corpus: loaded } = report(night, "ios/out/night");
    assert.deepEqual([environment.project_commit, loaded.entries], [head, cases(corpus).length]);
    assert.ok(fs.existsSync(path.join(github.newestCache, "ios/out/corpus/set-aside")));
    shell(1, findings[0].reproduce, { cwd: path.join(night, "ios") });
    const [result] = github.scans.at(-1).runs[0].results;
    const { artifactLocation, region } = result.locations[0].physicalLocation;
    assert.deepEqual([artifactLocation.uri, region.startLine, result.baselineState], ["ios/Sources/Box.m", 4, baseline]);
    assert.equal(run(0, "git", ["status", "--porcelain"], { cwd: night }), "");
  }
}

test("an archive works elsewhere, runs a project's nights, and its gate fails closed", () => {
  const cwd = folder({ "a.case": failingCase });
  bridgefuzz(0, ["package", "-o", "archive.tar.gz", "--engine", "14", "--sanitizer", "asan"], { cwd });
  // The loader's search path, and the sanitizers' options, cannot hold every character.
  const place = fs.mkdtempSync(path.join(path.dirname(path.dirname(cwd)), "bridgefuzz archive "));
  try {
    run(0, "tar", ["-xzf", "archive.tar.gz", "-C", place, "--strip-components=1"], { cwd });
    const unpacked = (code, args, env) => run(code, path.join(place, "bridgefuzz"), args, { cwd, env });

    assert.match(unpacked(0, ["--version"]), /an archive of V8 14 under asan$/m);
    unpacked(0, ["fuzz", "--runs", "20", "--target", "core"]);
    assert.deepEqual([...new Set(report(cwd, "out/latest").runs.map((x) => `${x.sanitizer}-${x.engine}`))], ["asan-14"]);
    assert.match(unpacked(3, ["fuzz", "--sanitizer", "tsan"]), /this archive is of V8 14 under asan/);
    const flags = read(place, "prebuilt/asan-14/project-compile.txt") + read(place, "prebuilt/asan-14/project-link.txt");
    assert.ok(!flags.includes(root), flags);
    runTwoNights(path.join(place, "bridgefuzz"));
    unpacked(0, ["stress", "workers", "--time", "1s", "--mode", "rooted", "--sanitizer", "asan"]);
    const examined = unpacked(0, ["doctor", "--self-test"]);
    assert.match(examined, /^ok +a shared library's stack has files and lines$/m);
    unpacked(0, ["export", path.join(place, "corpora/seeds/background-object-stays.case"), "-o", "a.spec.js"]);
    assert.match(unpacked(0, ["spec", "a.spec.js", "--mode", "rooted", "--sanitizer", "asan"]), /1 passed/);
    if (process.platform === "linux") {
      const output = unpacked(1, ["replay", "a.case"], { LD_DEBUG: "files" });
      const loaded = [...output.matchAll(/calling init: (.*)/g)].map((match) => match[1]);
      assert.ok(loaded.length > 0);
      for (const library of loaded) assert.ok(library.startsWith(place) || /^(\/usr)?\/lib/.test(library), library);
    }

    fs.cpSync(path.join(place, "prebuilt/asan-14"), path.join(place, "prebuilt/tsan-14"), { recursive: true });
    const tsan = gate.map((word) => (word === "asan" ? "tsan" : word));
    assert.match(unpacked(3, tsan), /lost its instrumentation/);
    fs.rmSync(path.join(place, "prebuilt/asan-14/bin/fuzz_cases"));
    assert.match(unpacked(3, gate), /fuzz_cases is missing/);
    assert.equal(report(cwd, "results").verdict, "error");
  } finally {
    fs.rmSync(place, { recursive: true });
  }
});
