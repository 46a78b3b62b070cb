import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { cases, failingCase, folder, launcher, narrow, read, report, root, shell } from "./support.mjs";

const commandsOf = (workflow) =>
  [...read(root, ".github/workflows", workflow).matchAll(/^ +(?:- )?run: (.*)$/gm)].map((match) => match[1]);

test("the workflows only call the launcher", () => {
  for (const workflow of fs.readdirSync(path.join(root, ".github/workflows"))) {
    for (const command of commandsOf(workflow)) assert.match(command, /^\.\/bridgefuzz [^;&|]*$/);
  }
});

// As on GitHub, each job has a new machine, and only the cache and the artifacts pass between them.
function machine(cache) {
  const cwd = folder();
  fs.symlinkSync(launcher, path.join(cwd, "bridgefuzz"));
  for (const carried of ["out/corpus", "out/last-night"]) {
    if (cache && fs.existsSync(path.join(cache, carried))) {
      fs.cpSync(path.join(cache, carried), path.join(cwd, carried), { recursive: true });
    }
  }
  return cwd;
}

function night(cache, { shards = [1, 2], pruned = 0, merged = 0 } = {}) {
  const [fuzz, stress, merge, prune] = commandsOf("nightly.yml");
  const env = { FUZZ_TIME: "1s", STRESS_TIME: "100ms", SHARDS: "2", GITHUB_STEP_SUMMARY: "summary" };
  const cwd = machine(cache);
  for (const shard of shards) {
    const own = machine(cache);
    // These steps continue on error: the merged report decides.
    const steps = `${fuzz} ${narrow.join(" ")}; ${stress} churn --mode rooted --sanitizer asan`;
    shell(0, steps, { cwd: own, env: { ...env, SHARD: `${shard}` } });
    fs.cpSync(path.join(own, "out/shards"), path.join(cwd, "out/shards"), { recursive: true });
  }
  shell(merged, merge, { cwd, env });
  shell(pruned, prune, { cwd, env });
  return cwd;
}

test("two nights of two shards, and a third that loses one", () => {
  const first = night();
  assert.match(read(first, "summary"), /merge: clean[^]*carried corpus was lost/);
  assert.deepEqual(report(first, "out/night").runs.map(({ suite }) => suite), ["fuzz", "stress"]);
  const carried = cases(first, "out/corpus").length;
  assert.ok(carried > 0 && carried <= report(first, "out/night").corpus.added);

  fs.writeFileSync(path.join(first, "out/corpus/now-fails.case"), failingCase);
  const second = night(first, { pruned: 1, merged: 1 });
  const { corpus, warnings, findings } = report(second, "out/night");
  assert.deepEqual([corpus.entries, warnings], [carried + 1, []]);
  assert.ok(corpus.loaded > 1);
  assert.deepEqual(findings.map(({ baseline }) => baseline), ["new"]);
  shell(1, findings[0].reproduce, { cwd: root });

  const third = night(second, { shards: [2], merged: 3 });
  assert.match(report(third, "out/night").errors[0], /shard 1\/2 .* is missing/);
  assert.equal(report(third, "out/night").findings[0].baseline, "seen before");
});
