import assert from "node:assert/strict";
import { test } from "node:test";

import { bridgefuzz, folder, read, report } from "./support.mjs";

const cell = ["--mode", "rooted", "--sanitizer", "asan"];

// Runs the specs in a folder of these files.
function spec(code, files) {
  const cwd = folder(files);
  const output = bridgefuzz(code, ["spec", ".", ...cell, "--out", "results"], { cwd });
  return { cwd, output, ...report(cwd, "results") };
}
const namesOf = (findings) => findings.map(({ signature }) => signature).sort();

test("a stray fit or fdescribe leaves the run incomplete, and what it skipped is counted", () => {
  const others = 'it("b", () => fail()); describe("c", () => { it("d", () => fail()); describe("empty", () => {}); });';
  for (const [focused, tally] of [
    ['fit("a", () => {});', "1 passed, 0 failed, 2 skipped"],
    ['fdescribe("a", () => it("fails", () => fail()));', "0 passed, 1 failed, 2 skipped"],
  ]) {
    const { output, errors } = spec(3, { "a.spec.js": focused + others });
    assert.match(output, new RegExp(`^${tally}$`, "m"));
    assert.equal(errors.length, 1);
    assert.match(errors[0], /incomplete .*fit\(\) or fdescribe\(\).* 2 skipped$/);
  }
});

test("an NSError that reaches done fails its spec, also late, and any other value gets a warning", () => {
  const { findings, warnings } = spec(1, {
    "a.spec.js": `
      const error = NSError.errorWithDomainCodeUserInfo("Disk", 7, null);
      for (const [name, value] of Object.entries({ error, object: { code: 7 }, zero: 0, text: "full", nil: null })) {
        it(name, (done) => void Promise.reject(value).then(() => done(), done));
      }
      describe("hook", () => { beforeEach((done) => done(error)); it("spec", () => {}); });
      it("twice", (done) => { done(); done(error); });
      it("late", async (done) => { await null; done(); throw error; });
      it("thrown", async () => { throw error; });
      it("last", () => {});`,
  });
  assert.deepEqual(namesOf(findings), ["error", "hook spec", "late", "thrown", "twice"]);
  assert.match(findings[0].title, /^error: Failed: .*Disk/);
  assert.deepEqual(warnings.map((warning) => warning.split(":")[0]), ["object", "zero", "text"]);
  assert.match(warnings[2], /^text: done\(\) was given 'full'/);
});

test("the files that a folder's naming rule leaves out are named", () => {
  const failing = 'it("b", () => fail());';
  const { warnings } = spec(0, { "a.spec.js": 'it("a", () => {});', "deep/specCache.js": failing, "b.spec.mjs": failing });
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /: b\.spec\.mjs, deep\/specCache\.js$/);
});

test("a failure with half a surrogate pair is in every report", () => {
  const { cwd, findings } = spec(1, {
    "a.spec.js": `
      const half = "\\u{1F600}"[0];
      it("message", () => fail("one" + half));
      it("name " + half, () => fail("two"));
      it("uncaught", (done) => { setTimeout(() => { throw new Error("three" + half); }); setTimeout(done); });`,
    "b.spec.js": 'throw new Error("four\\uD83D");',
  });
  assert.equal(findings.length, 4);
  for (const file of ["report.json", "report.sarif", "junit.xml", "summary.md", "index.html"]) {
    for (const word of [": one", ": two", ": three", ": four"]) assert.ok(read(cwd, "results", file).includes(word), `${word} in ${file}`);
  }
});

test("a spec or script in UTF-16 is bad input", () => {
  const wide = (text) => Buffer.from(text, "utf16le");
  const cwd = folder({ "marked.js": wide("\uFEFFit('a', () => {});"), "bare.js": wide("1;").swap16() });
  assert.match(bridgefuzz(2, ["spec", "marked.js", ...cell], { cwd }), /marked\.js: it is UTF-16/);
  assert.match(bridgefuzz(2, ["run", "bare.js", ...cell], { cwd }), /bare\.js: it is UTF-16/);
});
