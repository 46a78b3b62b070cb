// `pack`, and `merge` of what it makes.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bridgefuzz, cases, folder, passingCase, read, report, root, run } from "./support.mjs";

function machine() {
  const cwd = folder();
  fs.cpSync(path.join(root, "compatibility/format-1/results"), cwd, { recursive: true });
  return cwd;
}

test("an archive merges as its folders do, alone or beside a folder", () => {
  const cwd = machine();
  bridgefuzz(0, ["pack", "shard-1", "-o", "at 02:17.tar.gz"], { cwd });
  bridgefuzz(1, ["merge", "shard-1", "shard-2", "--out", "out"], { cwd });
  fs.renameSync(path.join(cwd, "out"), path.join(cwd, "expected"));
  fs.rmSync(path.join(cwd, "shard-1"), { recursive: true });
  bridgefuzz(1, ["merge", "at 02:17.tar.gz", "shard-2", "--out", "out"], { cwd });
  assert.deepEqual({ ...report(cwd, "out"), started: "" }, { ...report(cwd, "expected"), started: "" });
  for (const part of ["findings", "corpus"]) run(0, "diff", ["-r", `out/${part}`, `expected/${part}`], { cwd });
});

test("the packed corpus arrives whole, and what was pruned from it stays behind", () => {
  const cwd = machine();
  const [kept, older] = [cases(cwd, "shard-1/corpus")[0], cases(cwd, "shard-2/corpus")[0]];
  fs.cpSync(path.join(cwd, "shard-1/corpus", kept), path.join(cwd, "pruned", kept));
  fs.cpSync(path.join(cwd, "shard-2/corpus", older), path.join(cwd, "pruned", older));
  assert.match(bridgefuzz(0, ["pack", "shard-1", "--corpus", "pruned", "-o", "1.tar.gz"], { cwd }), /1 result and 2 entries/);
  assert.match(bridgefuzz(3, ["merge", "1.tar.gz", "--corpus", "carried", "--out", "out"], { cwd }), /shard 2\/2 .* is missing/);
  assert.deepEqual(cases(cwd, "carried"), cases(cwd, "pruned"));
  assert.deepEqual(cases(cwd, "out/corpus"), [kept]);
});

test("an entry that a user has named is not carried twice, and its name hides no other entry", () => {
  const cwd = machine();
  for (const corpus of ["packed", "carried"]) {
    fs.mkdirSync(path.join(cwd, corpus));
    fs.writeFileSync(path.join(cwd, corpus, "same.case"), passingCase);
    fs.writeFileSync(path.join(cwd, corpus, "differs.case"), `${passingCase}# ${corpus}\n`);
  }
  bridgefuzz(0, ["pack", "shard-1", "--corpus", "packed", "-o", "1.tar.gz"], { cwd });
  bridgefuzz(3, ["merge", "1.tar.gz", "--corpus", "carried", "--out", "out"], { cwd });
  const texts = cases(cwd, "carried").map((name) => read(cwd, "carried", name));
  assert.deepEqual(texts.sort(), [passingCase, `${passingCase}# carried\n`, `${passingCase}# packed\n`]);
});

test("an archive that cannot be read is a missing shard, and the others are still merged", () => {
  const cwd = machine();
  bridgefuzz(0, ["pack", "shard-1", "-o", "whole.tar.gz"], { cwd });
  const whole = fs.readFileSync(path.join(cwd, "whole.tar.gz"));
  fs.writeFileSync(path.join(cwd, "cut.tar.gz"), whole.subarray(0, -100));
  fs.writeFileSync(path.join(cwd, "changed.tar.gz"), whole.map((byte, i) => (i === whole.length - 6 ? ~byte : byte)));
  fs.writeFileSync(path.join(cwd, "empty.tar.gz"), "");
  run(0, "tar", ["-czf", "foreign.tar.gz", "shard-1"], { cwd });
  fs.symlinkSync("shard-1", path.join(cwd, "results"));
  run(0, "tar", ["-czf", "linked.tar.gz", "results"], { cwd });
  fs.mkdirSync(path.join(cwd, "died"));
  assert.match(bridgefuzz(0, ["pack", "died", "-o", "died.tar.gz"], { cwd }), /died has no report.json/);

  const problems = {
    "absent.tar.gz": /a shard is missing: there is no file absent.tar.gz/,
    "cut.tar.gz": /a shard is missing: cut.tar.gz is damaged/,
    "changed.tar.gz": /a shard is missing: changed.tar.gz is damaged/,
    "empty.tar.gz": /a shard is missing: empty.tar.gz is damaged/,
    "foreign.tar.gz": /`pack` did not make it/,
    "linked.tar.gz": /neither a plain file nor a folder/,
    "died.tar.gz": /a result is missing: cannot read died.tar.gz:died\/report.json/,
  };
  bridgefuzz(3, ["merge", ...Object.keys(problems), "shard-2", "--out", "out"], { cwd });
  const { errors, findings } = report(cwd, "out");
  [...Object.values(problems), /shard 1\/2 .* is missing/].forEach((problem, i) => assert.match(errors[i], problem));
  assert.deepEqual(findings.map(({ id }) => id), report(cwd, "shard-2").findings.map(({ id }) => id));
});

test("pack refuses bad input, and leaves an earlier archive alone", () => {
  const cwd = machine();
  fs.writeFileSync(path.join(cwd, "a.tar.gz"), "earlier");
  assert.match(bridgefuzz(2, ["pack", "shard-1", "shard-3", "-o", "a.tar.gz"], { cwd }), /no folder shard-3/);
  assert.match(bridgefuzz(2, ["pack", "shard-1", "./shard-1/", "-o", "a.tar.gz"], { cwd }), /named twice/);
  assert.match(bridgefuzz(2, ["pack", "shard-1", "-o", "shard-2"], { cwd }), /not a plain file/);
  assert.equal(read(cwd, "a.tar.gz"), "earlier");
});
