import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

export const root = fs.realpathSync(path.join(import.meta.dirname, "../.."));
export const launcher = path.join(root, "bridgefuzz");

// Every test works in a folder whose name would break careless quoting.
const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `bridgefuzz 'a" <b> `)));
after(() => fs.rmSync(base, { recursive: true, force: true }));

// One configuration and one target, so that a test takes seconds.
export const narrow = ["--mode", "rooted", "--sanitizer", "asan", "--target", "core"];

export const passingCase = "bridgefuzz 1\nmode rooted\nmain new a extended\nmain expect a alive\n";
export const failingCase = passingCase.replace("alive", "dead");

export function folder(files = {}) {
  const made = fs.mkdtempSync(path.join(base, "test "));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(made, name)), { recursive: true });
    fs.writeFileSync(path.join(made, name), text);
  }
  return made;
}

// Runs a program, asserts its exit code, and gives all that it printed.
export function run(code, program, args, { cwd = base, env = {}, input } = {}) {
  const result = spawnSync(program, args, {
    cwd,
    input,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  // Another test may be using the same build tree.
  const output = result.stdout + result.stderr.replaceAll(/^bridgefuzz: waiting for another \w+ to finish\n/gm, "");
  assert.equal(result.status, code, `${program} ${args.join(" ")}\n${output}`);
  return output;
}

export const bridgefuzz = (code, args, options) => run(code, launcher, args, options);
export const shell = (code, command, options) => run(code, "sh", ["-c", command], options);

export const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
export const report = (...parts) => JSON.parse(read(...parts, "report.json"));
export const cases = (...parts) =>
  fs.readdirSync(path.join(...parts)).filter((name) => name.endsWith(".case"));

// A patch that replaces the first `before` in a file of the checkout.
export function patch(file, before, replacement) {
  const text = read(root, file);
  assert.ok(text.match(before), `${file} no longer has ${before}`);
  const cwd = folder({ [`a/${file}`]: text, [`b/${file}`]: text.replace(before, replacement) });
  fs.writeFileSync(
    path.join(cwd, "own.patch"),
    run(1, "git", ["diff", "--no-index", "--no-prefix", `a/${file}`, `b/${file}`], { cwd }),
  );
  return path.join(cwd, "own.patch");
}

// Commits all that is in a folder, which becomes a repository if need be, and gives the commit.
export function commit(cwd) {
  const git = (...args) => run(0, "git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--no-gpg-sign", "--message", "Test");
  return git("rev-parse", "HEAD").trim();
}

export function start(args, cwd) {
  const child = spawn(launcher, args, { cwd, stdio: "ignore" });
  return { pid: child.pid, ended: new Promise((resolve) => child.on("exit", resolve)) };
}

// The fuzzing workers of one supervisor.
export function workersOf(pid) {
  return run(0, "ps", ["-axo", "pid=,ppid=,args="])
    .split("\n")
    .filter((line) => /fuzz_(cases|external) .*--supervised/.test(line))
    .map((line) => line.trim().split(/\s+/, 2).map(Number))
    .filter(([, parent]) => parent === pid)
    .map(([worker]) => worker);
}

export async function until(condition) {
  for (let waited = 0; !condition(); waited += 50) {
    assert.ok(waited < 900_000, `never came true: ${condition}`);
    await sleep(50);
  }
}

// A dead worker whose supervisor is gone may stay a zombie.
export function isWorking(pid) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout.trim());
}

export function findProgram(...names) {
  return process.env.PATH.split(":")
    .flatMap((directory) => names.map((name) => path.join(directory, name)))
    .find((file) => fs.existsSync(file));
}
