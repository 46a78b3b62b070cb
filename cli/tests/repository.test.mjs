import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { load } from "js-yaml";

import { bridgefuzz, commit, failingCase, folder, launcher, read, report, root, run, shell } from "./support.mjs";

const workflowFile = ".github/workflows/bridgefuzz.yml";
const project = { "bridgefuzz.json": "{}" };

test("`init --ci` writes a workflow that passes actionlint and fetches the commit, and extends .gitignore", () => {
  const tool = folder({ version: "pinned", ".github/actions/setup/action.yml": "runs: { steps: [] }" });
  fs.cpSync(path.join(tool, ".github/actions/setup"), path.join(tool, ".github/actions/nightly"), { recursive: true });
  const pinned = commit(tool);
  fs.writeFileSync(path.join(tool, "version"), "later");
  commit(tool);

  const cwd = folder({ "my ios/bridgefuzz.json": "{}", ".gitignore": "*.o\r\n/.bridgefuzz" });
  commit(cwd);
  const init = ["init", "--ci", "my ios", "--source", `file://${tool}#${pinned}`];
  assert.match(bridgefuzz(0, init, { cwd }), /only a runner on this machine/);
  assert.match(read(cwd, ".gitignore"), /^\*\.o\r\n\/\.bridgefuzz\r\n#.*\r\n\/my ios\/out\/\r\n$/);
  assert.equal(read(cwd, "my ios/bridgefuzz.json"), "{}");
  assert.match(bridgefuzz(2, init, { cwd }), /exists already/);

  const [name] = fs.readdirSync(path.join(cwd, ".github/workflows"));
  const { steps } = load(read(cwd, ".github/workflows", name)).jobs.fuzz;
  assert.equal(steps.at(-1).with.project, "my ios");
  const { env, run: script } = steps.find((step) => step.run);
  shell(0, script, { cwd, env });
  assert.equal(read(cwd, ".bridgefuzz/version"), "pinned");

  // With the real actions in place, actionlint checks the inputs too.
  fs.cpSync(path.join(root, ".github/actions"), path.join(cwd, ".bridgefuzz/.github/actions"), { recursive: true });
  const tools = path.join(run(0, path.join(root, "setup/install"), ["lint"]).trim().split("\n").at(-1), "bin");
  run(0, path.join(tools, "actionlint"), ["-shellcheck", path.join(tools, "shellcheck")], { cwd });
});

test("`init --ci` refuses what a workflow cannot hold, and then writes nothing", () => {
  for (const [args, message] of [
    [["--source", "https://user:secret@example.com/x.git"], /user name or password/],
    [["--source", "https://example.com/${{ github.token }}.git#main"], /GitHub would evaluate/],
    [["--source", "https://example.com/x.tar.gz#main"], /takes no #COMMIT/],
    [["--source", "absent"], /cannot read absent/],
    [["--source", "."], /neither a git repository/],
  ]) {
    const cwd = folder();
    assert.match(bridgefuzz(2, ["init", "--ci", ...args], { cwd }), message);
    assert.deepEqual(fs.readdirSync(cwd), []);
  }
  const cwd = folder({ ...project, ".gitignore": Buffer.from("*.o\n", "utf16le") });
  assert.match(bridgefuzz(2, ["init", "--ci", "--source", "https://example.com/x.git#main"], { cwd }), /UTF-16/);
  assert.ok(!fs.existsSync(path.join(cwd, workflowFile)));
  assert.match(bridgefuzz(2, ["init", "--source", "x"], { cwd: folder() }), /goes with --ci/);
});

test("a report names the project's file and commit, and each command works from its folder", () => {
  const cwd = folder({
    "ios/bridgefuzz.json": "{}",
    "cases/a.case": failingCase,
    "cases/a.spec.js": "it('fails', () => expect(1).toBe(2));",
  });
  const head = commit(cwd);
  const config = ["--config", "ios"];
  const printed = (output) => output.split("\n").findLast((line) => line.includes(launcher));

  shell(1, printed(bridgefuzz(1, ["replay", "cases/a.case", ...config], { cwd })), { cwd });
  const spec = bridgefuzz(1, ["spec", "cases/a.spec.js", "--mode", "rooted", "--out", "one", ...config], { cwd });
  shell(1, printed(spec), { cwd });
  const elsewhere = folder();
  shell(1, printed(bridgefuzz(1, ["merge", path.join(cwd, "one"), "--out", "two"], { cwd: elsewhere })), { cwd: elsewhere });

  for (const results of [path.join(cwd, "one"), path.join(elsewhere, "two")]) {
    const { environment, reproduce_from: home, findings } = report(results);
    assert.deepEqual([environment.project_file, environment.project_commit], ["ios/bridgefuzz.json", head]);
    assert.deepEqual([environment.project_modified, home.path], [false, path.join(cwd, "ios")]);
    assert.match(shell(1, findings[0].reproduce, { cwd: home.path }), /Expected 1 to be 2/);
    for (const file of ["summary.md", "index.html", "junit.xml", "report.sarif"]) {
      assert.ok(read(results, file).includes(head.slice(0, 12)), file);
      assert.match(read(results, file), /Commands run from ios\/ of the project/, file);
    }
  }

  bridgefuzz(1, ["spec", "a.spec.js", "--mode", "rooted", "--out", "alone"], { cwd: path.join(cwd, "cases") });
  const alone = report(cwd, "cases/alone");
  assert.deepEqual([alone.environment.project_file, alone.reproduce_from.path], ["", root]);
  shell(1, alone.findings[0].reproduce, { cwd: root });
});

test("--version gives the commit, and help's examples name the launcher as it was typed", () => {
  assert.match(bridgefuzz(0, ["--version"]), /^bridgefuzz ([0-9a-f]{12}|unknown)\b/m);
  const example = bridgefuzz(0, ["operations", "--help"]).match(/Examples:\n(.*)/)[1];
  assert.match(shell(0, example), /weak/);
});
