// Failures that end the process, or that the process's past decides.

import assert from "node:assert/strict";
import { test } from "node:test";

import { bridgefuzz, cases, folder, narrow, patch, read, report, root, shell } from "./support.mjs";

// One patch, so that it is built once. The environment picks the bug.
const fault = patch(
  "runtime/lifetime/lifetime.cc",
  / {2}\+\+stats_\.released_explicitly;/,
  `$&
  static int calls = 0;
  static int* volatile memory = nullptr;
  const std::string_view bug = std::getenv("BUG");
  if (bug == "leak") { memory = new int(1); memory = nullptr; }
  if (bug == "use-after-free") { memory = new int(1); delete memory; calls = *memory; }
  if (bug == "history" && !wrapper.home_bound) ++calls;
  if (bug == "history" && wrapper.home_bound && calls > 0) std::abort();
  if (bug == "flaky" && std::fopen(std::getenv("ONCE"), "wx") != nullptr) std::abort();
  while (bug == "hang") memory = nullptr;`,
);

const header = "bridgefuzz 1\nmode rooted\n";
const release = "main new a plain\nmain release-counterpart a\n";

function hunt(bug) {
  const cwd = folder({ "corpus/a.case": `${header}main new b extended\nbg1 gc\n${release}main drop b\n` });
  const env = { BUG: bug, ONCE: `${cwd}/once` };
  const args = ["--runs", "10", "--seed", "1", "--jobs", "1", "--no-seeds", "--corpus", "corpus", "--fault", fault];
  bridgefuzz(1, ["fuzz", ...narrow, ...args, "--out", "results"], { cwd, env });
  const { findings } = report(cwd, "results");
  assert.equal(findings.length, 1);
  return { ...findings[0], cwd, reproduces: () => shell(1, findings[0].reproduce, { cwd: root, env }) };
}

test("a sanitizer's report is symbolised and shrunk, with the step that was running", () => {
  const { cwd, title, operations, timeline, log, reproduces } = hunt("use-after-free");
  assert.equal(title, "heap-use-after-free in bridge::Lifetime::ReleaseExplicitly");
  assert.equal(operations, 2);
  assert.ok(timeline.at(-1).failed && timeline.at(-1).text.includes("release-counterpart"));
  assert.match(read(cwd, "results", log), /lifetime\.cc:\d+/);
  reproduces();
});

test("a leak that LSan finds late is traced to its case", { skip: process.platform !== "linux" }, () => {
  const { title, operations, earlier_cases: earlier, reproduces } = hunt("leak");
  assert.equal(title, "memory leak in bridge::Lifetime::ReleaseExplicitly");
  assert.ok(operations <= 10 && earlier === 0);
  reproduces();
});

test("a hang is shrunk too", () => {
  const { check, operations, reproduced } = hunt("hang");
  assert.equal(check, "hang");
  assert.ok(operations <= 10 && reproduced > 0);
});

test("a failure that never comes back is kept, and marked", () => {
  const { flaky, reproduced, attempts, check } = hunt("flaky");
  assert.deepEqual([check, flaky, reproduced], ["crash", true, 0]);
  assert.ok(attempts > 0);
});

test("a case that fails only after another is saved with that one", () => {
  const cwd = folder({
    "1.case": `${header}main new a plain\n`,
    "2.case": header + release.replaceAll("main", "bg1"),
    "3.case": `${header}main gc\n`,
    "4.case": header + release,
  });
  const env = { BUG: "history" };
  bridgefuzz(1, ["replay", ".", "--jobs", "1", "--fault", fault, "--out", "results"], { cwd, env });
  const [{ id, flaky, reproduce }] = report(cwd, "results").findings;
  assert.equal(flaky, false);
  assert.equal(cases(cwd, "results/findings", id, "earlier").length, 1);
  shell(1, reproduce, { cwd: root, env });
});
