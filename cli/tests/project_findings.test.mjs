// What a finding in a project's own code is called, and that nothing hides one.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { bridgefuzz, folder, read, report } from "./support.mjs";

const needsLsan = { skip: process.platform !== "linux" };
const cell = ["--mode", "rooted", "--engine", "14"];

const source = `#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void* volatile sink;
static void Lose(void* memory) { sink = memory; sink = NULL; }

@interface Leaky : NSObject
@end
@implementation Leaky
- (void)leak { Lose(malloc(1000)); }
- (void)leakArray { Lose([NSMutableArray new]); }
- (void)leakData { Lose([NSMutableData new]); }
@end

@interface Over : NSObject
@end
@implementation Over
- (void)overflow { volatile char* volatile p = malloc(20); p[21] = 1; free((void*)p); }
- (void)quit { _exit(0); }
- (void)rest {}
@end

@interface Odd_Name : NSObject
@end
@implementation Odd_Name
@end
@implementation Odd_Name (More)
- (void)fill_in:(int)a with:(int)b {
  void (^volatile block)(void) = ^{ volatile char* volatile q = malloc(8); q[9] = a + b; };
  block();
}
@end

@interface Racy : NSObject { volatile int count; }
@end
@implementation Racy
- (void)bump { count++; }
static void* Bump(void* racy) { [(Racy*)racy bump]; return NULL; }
- (void)race {
  pthread_t thread;
  pthread_create(&thread, NULL, Bump, self);
  count = 7;
  pthread_join(thread, NULL);
}
@end

@interface View : NSObject
@end
@implementation View
static void* Drop(void* view) { [(id)view release]; return NULL; }
+ (void)dropElsewhere {
  pthread_t thread;
  pthread_create(&thread, NULL, Drop, [self new]);
  pthread_join(thread, NULL);
}
@end
@interface Button : View
@end
@implementation Button
@end
`;

// "(Bug.m:12)" for the line that holds `text`.
const at = (text) => `(Bug.m:${source.split("\n").findIndex((line) => line.includes(text)) + 1})`;
const caseOf = (steps) => `bridgefuzz 1\nmode rooted;${steps}\n`.replaceAll(";", "\nmain ");
// LSan may still see the address of what was lost last.
const leaking = (...methods) => caseOf(`new a Leaky${methods.map((name) => `;invoke a ${name}`.repeat(3)).join("")}`);
const methods = (...names) => ({ methods: Object.fromEntries(names.map((name) => [name, { keeps: false }])) });

function project(classes, files = {}) {
  return folder({ "Bug.m": source, "bridgefuzz.json": JSON.stringify({ native: { sources: ["Bug.m"] }, classes }), ...files });
}

function findingsOf(code, args, cwd) {
  bridgefuzz(code, [...args, "--out", "results"], { cwd });
  return report(cwd, "results").findings;
}

test("a sanitizer's finding names the method and its line, in a block of a category too", () => {
  const cwd = project(
    { Odd_Name: methods("fill_in:with:") },
    { "a.case": caseOf("new a Odd_Name;invoke a fill_in:with: 1 2") },
  );
  const [{ title, log }] = findingsOf(1, ["replay", "a.case", ...cell], cwd);
  assert.equal(title, `heap-buffer-overflow in a block in -[Odd_Name(More) fill_in:with:] ${at("q[9]")}`);
  assert.match(read(cwd, "results", log), /#1 \S+ in -\[Odd_Name\(More\) fill_in:with:\] /);
});

test("a data race names both lines", () => {
  const cwd = project({}, { "a.js": "Racy.new().race();" });
  const title = `data race between -[Racy bump] ${at("count++")} and -[Racy race] ${at("count = 7")}`;
  const output = bridgefuzz(1, ["run", "a.js", ...cell, "--sanitizer", "tsan"], { cwd });
  assert.ok(output.includes(`sanitizer: ${title}\n`), output);
});

test("two leaks have two IDs, and accepting one leaves the other open", needsLsan, () => {
  const cwd = project({ Leaky: methods("leakArray", "leakData") }, { "a.case": leaking("leakArray", "leakData") });
  const findings = findingsOf(1, ["replay", "a.case", ...cell], cwd);
  const titles = ["leakArray", "leakData"].map((name) => `memory leak in -[Leaky ${name}] ${at(name)}`);
  assert.deepEqual(findings.map(({ title }) => title).sort(), titles);

  const statuses = (code, id) => {
    fs.writeFileSync(path.join(cwd, "known.txt"), `${id} 2999-01-01 accepted`);
    const output = bridgefuzz(code, ["merge", "results", "--known", "known.txt", "--out", "merged"], { cwd });
    return [report(cwd, "merged").findings.map(({ status }) => status).sort(), output];
  };
  assert.deepEqual(statuses(1, findings[0].id)[0], ["known", "open"]);
  // The release a9673d6 gave this ID to either.
  const [accepted, output] = statuses(0, "155138d5");
  assert.deepEqual(accepted, ["known", "known"]);
  assert.match(output, new RegExp(`155138d5 is a former ID.* write ${findings[0].id} `));
});

test("a known crash does not hide a leak in the process that it ends", needsLsan, () => {
  // A corpus is loaded shortest first. The ID is the one that the release a9673d6 gave the overflow.
  const crash = caseOf("new a Over;invoke a overflow") + "# This makes it the longer file.\n".repeat(3);
  const cwd = project(
    { Leaky: methods("leak"), Over: methods("overflow") },
    { "cases/1.case": leaking("leak"), "cases/2.case": crash, "known.txt": "0a5968d0 2999-01-01 accepted" },
  );
  const overflow = `heap-buffer-overflow in -[Over overflow] ${at("p[21]")}`;
  const leak = `memory leak in -[Leaky leak] ${at("malloc(1000)")}`;
  const replayed = findingsOf(1, ["replay", "cases", ...cell, "--jobs", "1"], cwd);
  assert.deepEqual(replayed.map(({ title }) => title), [overflow, leak]);

  const args = ["--target", "project", "--sanitizer", "asan", "--jobs", "1", "--runs", "1", "--seed", "1"];
  args.push("--no-seeds", "--keep-going");
  const fuzzed = findingsOf(1, ["fuzz", ...cell, ...args, "--corpus", "cases", "--known", "known.txt"], cwd);
  assert.deepEqual(fuzzed.map(({ title, status }) => [title, status]).sort(), [[overflow, "known"], [leak, "open"]]);
});

test("sanitizer options that could hide a bug are refused by name", () => {
  const cwd = project({}, { "a.case": caseOf("gc"), "a.js": "" });
  for (const [args, variable, option] of [
    [["replay", "a.case"], "ASAN_OPTIONS", "detect_leaks=0"],
    [["run", "a.js"], "ASAN_OPTIONS", "exitcode=0"],
    [["spec", "a.js"], "UBSAN_OPTIONS", "log_path=elsewhere"],
    [["fuzz"], "TSAN_OPTIONS", "report_bugs=0"],
    [["gate"], "LSAN_OPTIONS", "suppressions=mine"],
  ]) {
    const output = bridgefuzz(2, args, { cwd, env: { [variable]: `print_legend=0:${option}` } });
    assert.ok(output.includes(`${variable} has ${option},`), output);
  }
  bridgefuzz(0, ["run", "a.js", ...cell], { cwd, env: { ASAN_OPTIONS: "print_legend=0" } });
});

test("specs do not pass if their process ends half-way, even with exit code 0", () => {
  const cwd = project({}, { "a.js": "it('a', () => expect(1).toBe(1)); it('b', () => Over.new().quit());" });
  const [{ title }] = findingsOf(1, ["spec", "a.js", ...cell], cwd);
  assert.equal(title, "the process exited with code 0 before the specs had finished");
});

test("`run` and `spec` check that a mainThreadOnly object, of a subclass too, dies on the main thread", () => {
  const cwd = project(
    { View: { mainThreadOnly: true } },
    {
      "right.js": "(() => Button.new())(); dispatch_async(dispatch_get_global_queue(0, 0), () => __collect());",
      "wrong.js": "Button.dropElsewhere();",
      "wrong.spec.js": "it('a', () => expect(View.dropElsewhere()).toBeUndefined());",
    },
  );
  const title = `a main-thread-only View was deallocated on a background thread, in Drop ${at("void* Drop")}`;
  bridgefuzz(0, ["run", "right.js", ...cell], { cwd });
  const output = bridgefuzz(1, ["run", "wrong.js", ...cell], { cwd });
  assert.ok(output.includes(`dealloc-thread: ${title}\n`), output);
  const findings = findingsOf(1, ["spec", "wrong.spec.js", ...cell], cwd);
  assert.deepEqual(findings.map((finding) => [finding.check, finding.title]), [["dealloc-thread", title]]);
});

test("a header can say that too, also of a class that it only declares", () => {
  const marked = (name) => `__attribute__((swift_attr("@MainActor"))) @interface ${name} : NSObject\n@end\n`;
  const cwd = project(undefined, {
    "Marks.h": `#import <Foundation/Foundation.h>\n${marked("View")}${marked("Absent")}`,
    "bridgefuzz.json": JSON.stringify({ native: { sources: ["Bug.m"], headers: ["Marks.h"], arc: false } }),
    "a.js": "View.dropElsewhere();",
  });
  assert.match(bridgefuzz(1, ["run", "a.js", ...cell], { cwd }), /^dealloc-thread: a main-thread-only View /m);
});

test("`coverage` counts the lines of the project that its cases run", () => {
  const cwd = project({ Leaky: methods("leak"), Over: methods("rest") });
  assert.match(bridgefuzz(2, ["coverage"], { cwd }), /no cases yet/);
  fs.mkdirSync(path.join(cwd, "regressions"));
  fs.writeFileSync(path.join(cwd, "regressions/a.case"), caseOf("new a Over;invoke a rest;new b Leaky;invoke b leak"));
  const output = bridgefuzz(1, ["coverage", ...cell, "--at-least", "Bug.m=50"], { cwd });
  // -rest, -leak and Lose()
  assert.match(output, /^ +Bug\.m +[\d.]+% +3 of \d+$/m);
  assert.match(output, /^Bug\.m is below 50%$/m);
  assert.match(read(cwd, "out/coverage/index.html"), /Bug\.m/);
});
