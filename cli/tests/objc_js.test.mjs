// Runs alone, as its search has a minute by the clock.

// The built-in adapter objc-js.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, folder, read, report, root, run } from "./support.mjs";

const adapter = path.join(root, "bridges/adapters/objc-js");
const bugs = path.join(adapter, "bugs");

/** @param {string} id */
const bugKnownAs = (id) => read(adapter, "known-1.5.0.txt").match(new RegExp(`^${id} +\\S+ +([\\w-]+)`, "m"))?.[1];

test("fuzzing objc-js from nothing finds one of its ownership faults within a minute", () => {
  const cwd = folder();
  const search = ["--no-seeds", "--corpus", "corpus", "--seed", "1", "--jobs", "1", "--time", "60s"];
  bridgefuzz(1, ["fuzz", "--bridge", "objc-js", ...search, "--out", "results"], { cwd });
  const [finding] = report(cwd, "results").findings;
  assert.equal(finding.bridge, "objc-js@1.5.0");
  assert.ok(bugKnownAs(finding.id), read(cwd, "results", finding.case));
});

for (const file of cases(bugs)) {
  const name = path.basename(file, ".case");
  test(`objc-js 1.5.0 has the fault ${name}, with the harness and without`, () => {
    const [, id] = bridgefuzz(1, ["replay", path.join(bugs, file)]).match(/; ID (\w+)/);
    assert.equal(bugKnownAs(id), name);
    assert.match(run(1, path.join(bugs, "run"), ["1.5.0", "asan", path.join(bugs, `${name}.js`)]), /AssertionError/);
  });
}

test("what objc-js does rightly is no finding", () => {
  const cwd = folder({
    "sound.case": `bridgefuzz 1
      main obtain a retained-result plain
      main set a 7
      main expect a value 7
      main create b
      main wrap b argument
      main link a b
      main wrap b out-parameter
      main expect b count 3
      main native-weak b
      main value f function
      main set f 5
      main link f b
      main give f
      main use f
      main on-dealloc a wrap b retained
      main drop a
      main settle
      main expect a dead
      bg1 release b
      main load-weak b
      main obtain c failing-init plain
    `.replaceAll(/^ +/gm, ""),
  });
  assert.doesNotMatch(bridgefuzz(0, ["replay", "sound.case", "--bridge", "objc-js"], { cwd }), /skipped/);
});

test("a folder that is not objc-js's is refused", () => {
  assert.match(bridgefuzz(2, ["fuzz", "--bridge", `objc-js@${folder({ "package.json": "{}" })}`]), /not objc-js's source/);
});
