// The lint step for the direction of includes, on small trees.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { folder, root, run } from "./support.mjs";

const headers = {
  "base/text.h": "#include <string>\n",
  "runtime/include/bridge.h": "",
  "fuzzers/case/case.h": '#include "base/text.h"\n#include "fuzzers/case/case.h"\n',
  "fuzzers/scheduling/hooks.h": '#include "bridge.h"\n',
  "bridges/builtin/builtin.h": "#include <v8.h>\n",
  "cli/command.h": '#include "fuzzers/case/case.h"\n',
};

function check(code, files) {
  const tree = { ...headers, ...files };
  return run(code, process.execPath, [path.join(root, ".ci/includes.mjs"), ...Object.keys(tree)], { cwd: folder(tree) });
}

test("includes of earlier layers pass, and a test may use the built-in bridge", () => {
  assert.equal(check(0, { "fuzzers/model/model_test.cc": '#include "bridges/builtin/builtin.h"\n' }), "");
});

test("each wrong include is named, however it is spelled", () => {
  for (const [file, line, problem] of [
    ["base/a.cc", '#include "cli/command.h"', "cli/command.h, which is in a later layer"],
    ["supervisor/search/a.cc", '#  include "../../cli/command.h"', "cli/command.h, which is in a later layer"],
    ["runtime/a.mm", "#import <fuzzers/case/case.h>", "fuzzers/case/case.h, which is in a later layer"],
    ["base/a_test.cc", '#include "cli/command.h"', "cli/command.h, which is in a later layer"],
    ["bridges/a.h", '#include "bridges/builtin/builtin.h"', "builtin.h, which is in a later layer"],
    ["fuzzers/case/a.cc", "#include <v8-isolate.h>", "Objective-C: v8-isolate.h"],
    ["fuzzers/model/a.cc", "#import <Foundation/Foundation.h>", "Objective-C: Foundation/Foundation.h"],
    ["fuzzers/executor/a.cc", "#include <bridge.h>", "Objective-C: runtime/include/bridge.h"],
    ["fuzzers/executor/a.cc", '#include "fuzzers/scheduling/hooks.h"', "hooks.h -> runtime/include/bridge.h"],
  ]) {
    assert.match(check(1, { [file]: `#include <vector>\n${line}\n` }), new RegExp(`^${file}:2: .*${problem}\\n$`));
  }
});

test("a new folder must be given its place", () => {
  assert.match(check(1, { "fuzzers/new/a.cc": "" }), /^fuzzers\/new\/a.cc: its folder is not among the layers/);
});
