// What cases do with a project's classes, and with the work that those leave for later.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { bridgefuzz, folder, read, report, root } from "./support.mjs";

const cell = (sanitizer) => ["--mode", "rooted", "--sanitizer", sanitizer, "--engine", "14"];

function project(name, classes) {
  const files = [`${name}.h`, `${name}.m`];
  return folder({
    ...Object.fromEntries(files.map((file) => [file, read(import.meta.dirname, "project_code", file)])),
    "bridgefuzz.json": JSON.stringify({ native: { headers: [files[0]], sources: [files[1]] }, classes }),
  });
}

// Replays each case, whose lines are on main unless they say otherwise. Gives the findings.
function replay(code, cwd, sanitizer, cases) {
  const directory = fs.mkdtempSync(path.join(cwd, "cases-"));
  cases.forEach((steps, index) => {
    const lines = steps.split(";").map((line) => (/^(bg\d|together|end)\b/.test(line) ? line : `main ${line}`));
    fs.writeFileSync(path.join(directory, `${index}.case`), ["bridgefuzz 1", ...lines].join("\n"));
  });
  bridgefuzz(code, ["replay", directory, ...cell(sanitizer), "--out", "results"], { cwd });
  return report(cwd, "results").findings;
}

function lineOf(cwd, comment) {
  const index = read(cwd, "Faulty.m").split("\n").findIndex((line) => line.endsWith(`// ${comment}`));
  return `Faulty\\.m:${index + 1}\\b`;
}

test("correct code is clean, with only the arguments that its header allows", () => {
  const cwd = project("Kit", { Ticket: { setup: ["stamp"] }, Later: { threadSafe: true, methods: { onCondition: false } } });
  const listed = bridgefuzz(0, ["operations"], { cwd });
  assert.match(listed, /make X Strict initWithQueue:/);
  assert.doesNotMatch(listed, /new X (Strict|Ticket)|log:/);
  for (const sanitizer of ["asan", "tsan"]) {
    bridgefuzz(0, ["fuzz", ...cell(sanitizer), "--target", "project", "--runs", "300", "--seed", "1"], { cwd });
  }
});

test("each way to wait for background work ends, from any thread, and gives TSan its order", () => {
  const cwd = project("Kit", {});
  const methods = ["onSerialQueue", "behindBarrier", "throughSemaphore", "inGroup", "once", "syncOnMain", "onCondition",
    "awaitMainQueue", "throughTarget", "inApply", "fromOwnThread", "whileSuspended", "pastSuspended",
    "afterAnHour: a", "repeatedly", "withTimerSource", "withDelayedMessage"];
  const cases = methods.map((method) => `new a Later;invoke a ${method};bg1 invoke a ${method};turn;invoke a onSerialQueue`);
  assert.deepEqual(replay(0, cwd, "tsan", cases), []);
});

test("the threads of dispatch_apply overtake no block", () => {
  const steps = "new a Later;together;invoke a throughTarget;bg2 invoke a inApply;end";
  assert.deepEqual(replay(0, project("Kit", { Later: { threadSafe: true } }), "asan", Array(20).fill(steps)), []);
});

test("an exception ends a case, unless the project makes it a finding", () => {
  const steps = ["make a Strict initWithQueue: value(0);invoke a refuse;expect a dead"];
  replay(0, project("Kit", {}), "asan", steps);
  const [finding] = replay(1, project("Kit", { Strict: { methods: { refuse: { raises: false } } } }), "asan", steps);
  assert.match(finding.title, /-\[Strict refuse\]` threw.*not now/);
});

test("a cycle that the case closes itself is no leak", () => {
  const steps = "make a Strict initWithQueue: value(0);take t a ticketFor:error: value(0) nil;invoke a tieTicketTo: t";
  replay(0, project("Kit", {}), "asan", [steps]);
});

const faulty = project("Faulty", { Faulty: { threadSafe: true }, View: { mainThreadOnly: true } });

test("TSan sees background work race a later line, other work, and a group's calls race each other", () => {
  const [bump, background] = ["bump", "background"].map((comment) => lineOf(faulty, comment));
  for (const [steps, first, second] of [
    ["invoke a bumpInBackground;invoke a bump", bump, background],
    ["invoke a bumpTwiceConcurrently", background, background],
    ["together;invoke a bump;bg1 invoke a bump;end", bump, bump],
  ]) {
    const [{ title }] = replay(1, faulty, "tsan", [`new a Faulty;${steps}`]);
    assert.match(title, /data race/);
    assert.match(title, new RegExp(first));
    assert.match(title, new RegExp(second));
  }
  replay(0, faulty, "tsan", ["new a Faulty;invoke a bump;bg1 invoke a bump;invoke a bumpInBackground"]);
});

test("a race between background lines of a group comes back every time", () => {
  const lines = ["bridgefuzz 1", "main new a Faulty", "together", "bg1 invoke a bump", "bg2 invoke a bump", "end"];
  fs.writeFileSync(path.join(faulty, "race.case"), lines.join("\n"));
  assert.match(bridgefuzz(1, ["replay", "race.case", ...cell("tsan"), "--repeat", "40"], { cwd: faulty }), /reproduced 40 of 40/);
});

test("a race is seen with 40 lines between its two sides, whatever `history_size` says", () => {
  const between = Array.from({ length: 40 }, (_, i) => `main new v${i} View`);
  const group = ["together", "main invoke a bump", "bg1 invoke a bumpInBackground", "end"];
  fs.writeFileSync(path.join(faulty, "late.case"), ["bridgefuzz 1", "main new a Faulty", "main hold-work", ...group, ...between].join("\n"));
  const env = { TSAN_OPTIONS: "history_size=0" };
  assert.match(bridgefuzz(1, ["replay", "late.case", ...cell("tsan")], { cwd: faulty, env }), /data race/);
});

test("unrelated leaks have their own IDs, and each names its cause", () => {
  const calls = ["captureSelf", "adoptChild", "loseBlock: block()"];
  const findings = replay(1, faulty, "asan", calls.map((call) => `new a Faulty;invoke a ${call}`));
  assert.equal(new Set(findings.map(({ id }) => id)).size, 3);
  const titles = findings.map(({ title }) => title).join("\n");
  assert.match(titles, new RegExp(`retained in -\\[Faulty captureSelf\\] .*${lineOf(faulty, "block")}`));
  assert.match(titles, new RegExp(`retained in -\\[Faulty adoptChild\\] .*${lineOf(faulty, "child")}`));
  assert.match(titles, /given to -\[Faulty loseBlock:\]/);
});

test("an operation queue costs only its own case the leak check", () => {
  const cases = ["useOperationQueue;create-block b;wrap b", "captureSelf"].map((call) => `new a Faulty;invoke a ${call}`);
  assert.deepEqual(replay(1, faulty, "asan", cases).map(({ check }) => check), ["leak"]);
});

test("every kind of timer fires, whatever its delay", () => {
  for (const call of ["crashAfterDelay", "crashInTimer", "crashInTimerSource"]) {
    const [{ title }] = replay(1, faulty, "asan", [`new a Faulty;invoke a ${call}`]);
    assert.match(title, new RegExp(lineOf(faulty, "crash")), call);
  }
});

test("a script's timers stay real in a project, so the seeds pass there too", () => {
  bridgefuzz(0, ["replay", path.join(root, "corpora/seeds"), ...cell("asan")], { cwd: faulty });
});

test("held work may be the last owner of a view", () => {
  const steps = "invoke v decode;release-counterpart v";
  replay(0, faulty, "asan", [`new v View;${steps}`]);
  assert.equal(replay(1, faulty, "asan", [`new v View;hold-work;${steps};run-work`])[0].check, "dealloc-thread");
});
