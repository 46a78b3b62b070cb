// From a finding to its cause: stacks, suspects, the debugger and `git bisect`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, commit, findProgram, folder, launcher, narrow, patch, read, report, root, run, shell } from "./support.mjs";

const caseOf = (...lines) => ["bridgefuzz 1", "mode rooted/extended", "engine 14", ...lines, ""].join("\n");

// One build, whose bug the variable BUG chooses.
const bugs = patch(
  "runtime/interop/construction.cc",
  /^(?= {2}if \(info.Length\(\) == 0\) \{$)/m,
  `  const std::string_view bug = getenv("BUG");
  const bool is_dictionary = cls == objc::ClassNamed<"NSDictionary">();
  if (bug == "crash" && is_dictionary) abort();
  if (bug == "throw" && is_dictionary) return void(ThrowTypeError(lock, "planted"));
  if (bug == "once" && remove(getenv("MARK")) == 0) abort();
`,
);
const inMethods = patch(
  "runtime/interop/method_call.cc",
  /^(?= {2}if \(!SendPlainly)/m,
  `  if (getenv("BUG") == std::string_view("super") && sel_getName(method.selector) == std::string_view("answer")) abort();\n`,
);
fs.appendFileSync(bugs, read(inMethods));

const source = (discard = "") => `#import <Foundation/Foundation.h>
@interface Box : NSObject
- (void)discard:(id)object;
@end
@implementation Box
- (void)discard:(id)object {
  ${discard}
}
@end
`;
const project = (discard) => ({
  "Box.m": source(discard),
  "bridgefuzz.json": JSON.stringify({
    native: { sources: ["Box.m"] },
    classes: { Box: { methods: { "discard:": { keeps: false } } } },
  }),
});
const discarding = caseOf("main new b Box", "main new a plain", "main retain a", "main invoke b discard: a");

test("a project's line is in the stack and among the suspects, in every report", () => {
  const cwd = folder({ ...project("if (object != self) [object release];"), "a.case": discarding });
  const output = bridgefuzz(1, ["replay", "a.case", "--trace", "--out", "o"], { cwd });
  const [{ stacks, suspects, neighbours, source_lines: lines }] = report(cwd, "o").findings;
  assert.deepEqual(stacks[0].frames[0], { function: "-[Box discard:]", file: "Box.m", line: 7 });
  assert.equal(stacks[0].heading, "a was released on main, by `invoke b discard: a`");
  assert.deepEqual([suspects.length, suspects[0].function, suspects[0].file], [5, "-[Box discard:]", "Box.m"]);
  assert.equal(suspects[0].source, source("if (object != self) [object release];").split("\n")[suspects[0].line - 1].trim());
  assert.ok(neighbours.failing > 0 && neighbours.passing > 0);
  assert.deepEqual(lines[0], { file: "Box.m", line: 7 });
  for (const text of [output, ...["index.html", "summary.md", "junit.xml", "report.sarif"].map((name) => read(cwd, "o", name))]) {
    assert.match(text, /-\[Box discard:\] +Box\.m:7[^]*suspects, from \d+ failing/);
  }
});

test("the manual's `git bisect run` finds the commit, and passes over one that does not build", () => {
  const command = read(root, "docs/triage.md").match(/^ {4}(git bisect run .*)$/m)[1];
  const cwd = folder(project(""));
  const commits = ["", "nonsense", "(void)object;", "[object release];", "[object release]; // Later."].map((body) => {
    fs.writeFileSync(path.join(cwd, "Box.m"), source(body));
    return commit(cwd);
  });
  run(0, "git", ["bisect", "start", commits[4], commits[0]], { cwd });
  run(0, "git", ["checkout", "--quiet", commits[1]], { cwd });
  const env = { CASE: path.join(folder({ "bug.case": discarding }), "bug.case"), BRIDGEFUZZ: launcher };
  assert.match(shell(0, command, { cwd, env }), new RegExp(`${commits[3]} is the first '?bad'? commit`));
  assert.match(run(0, "git", ["bisect", "log"], { cwd }), new RegExp(`bisect skip ${commits[1]}`));
});

// On macOS, lldb asks a person for permission first.
const skip = process.platform !== "linux" || !findProgram("gdb");
const debug = (cwd, ...flags) =>
  bridgefuzz(0, ["replay", "a.case", "--debugger", ...flags], { cwd, input: "backtrace\n", env: { DEBUGINFOD_URLS: "" } });

test("--debugger stops inside the call that broke the rule", { skip }, () => {
  const output = debug(folder({ ...project("[object release];"), "a.case": discarding }));
  assert.match(output, /stops as a is released in `main +invoke b discard: a`/);
  assert.match(output, /SIGTRAP[^]*Box\.m:7/);
});

test("--debugger stops before the step, if no call broke the rule", { skip }, () => {
  const output = debug(folder({ "a.case": caseOf("main new a plain", "main expect a dead", "main drop a") }));
  assert.match(output, /SIGTRAP[^]*^ {2}main +expect a dead$/m);
  assert.doesNotMatch(output, /drop a/);
});

test("a finding in `exercise` names its step, after an exception and after a crash", () => {
  const cwd = folder({ "a.case": caseOf("main exercise constructors 1") });
  const titleOf = (BUG) => {
    bridgefuzz(1, ["replay", "a.case", "--fault", bugs, "--out", BUG], { cwd, env: { BUG } });
    return report(cwd, BUG).findings[0].title;
  };
  assert.match(titleOf("throw"), /planted; in its step `same\(new NSDictionary\(\{ forKeys/);
  assert.match(titleOf("crash"), /bridge::Construct; after its step `same\(new NSMutableArray/);
  assert.equal(report(cwd, "crash").findings[0].stacks[0].frames[0].function, "bridge::Construct");
});

test("a finding in `send` names its step, and its timeline claims no wrapper", () => {
  const cwd = folder({ "a.case": caseOf("main new a extended", "main drop a", "bg1 gc", "main send a") });
  bridgefuzz(1, ["replay", "a.case", "--fault", "rewrap-condemned-wrapper", "--out", "o"], { cwd });
  const [{ title, timeline }] = report(cwd, "o").findings;
  assert.match(title, /; the call never reached the override$/);
  assert.doesNotMatch(JSON.stringify([timeline.at(-1).note, timeline.at(-1).objects]), /wrapped|queued/);
  fs.writeFileSync(path.join(cwd, "a.case"), caseOf("main new a extended", "main send a"));
  const output = bridgefuzz(1, ["replay", "a.case", "--fault", bugs], { cwd, env: { BUG: "super" } });
  assert.match(output, /^crash: .*; as the override called its super method$/m);
});

test("score gives no credit for a failure that does not come back", () => {
  const cwd = folder({ mark: "" });
  const env = { BUG: "once", MARK: path.join(cwd, "mark") };
  const output = bridgefuzz(0, ["score", bugs, ...narrow, "--trials", "1", "--out", "o"], { cwd, env });
  assert.match(output, /crash did not come back/);
  assert.deepEqual(report(cwd, "o").faults[0].seconds, []);
});

test("a case in which no line runs does not pass", () => {
  const cwd = folder({ "empty.case": caseOf(), "all/idle.case": caseOf("# Nothing."), "all/real.case": caseOf("main gc") });
  assert.match(bridgefuzz(3, ["replay", "empty.case"], { cwd }), /no line of empty.case ran/);
  assert.match(bridgefuzz(3, ["replay", "all/idle.case", "all/real.case"], { cwd }), /1 passed, 0 failed, 1 skipped/);
  assert.match(bridgefuzz(0, ["replay", "all"], { cwd }), /warning: no line of all.idle.case ran/);
});

test("merge refuses a report that contradicts its verdict, or is nested without end", () => {
  const cwd = folder({ "a.case": caseOf("main new a plain", "main expect a dead") });
  bridgefuzz(1, ["replay", "a.case", "--out", "o"], { cwd });
  const { findings, ...rest } = report(cwd, "o");
  const deep = `${"[".repeat(300_000)}${"]".repeat(300_000)}`;
  for (const [text, cause] of [
    [JSON.stringify(rest), /no list of findings/],
    [JSON.stringify({ ...rest, findings: [] }), /its verdict is 'findings', but its contents make it 'clean'/],
    [JSON.stringify({ ...rest, findings, verdict: "clean" }), /its verdict is 'clean'/],
    [`{"format": ${deep}}`, /nested more than 32 deep/],
  ]) {
    fs.writeFileSync(path.join(cwd, "o/report.json"), text);
    assert.match(bridgefuzz(3, ["merge", "o", "--out", "merged"], { cwd }), cause);
  }
});
