// Runs the jobs of a workflow here. As on GitHub, each job has a new machine, and only the cache and
// the artifacts pass between them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { load } from "js-yaml";

import { folder, launcher, read, root, shell } from "./support.mjs";

export const workflow = (name) => load(read(root, ".github/workflows", name));

function copy(from, to) {
  if (fs.existsSync(from)) fs.cpSync(from, to, { recursive: true });
}

// What outlasts a job.
export class Services {
  caches = new Map(); // From a key to a folder, oldest first.
  artifacts = new Map(); // From a name to the files that were uploaded.
  runId = 0;

  beginRun() {
    this.runId += 1;
    this.artifacts.clear();
  }

  get newestCache() {
    return [...this.caches.values()].at(-1);
  }

  "actions/checkout"(cwd) {
    fs.symlinkSync(launcher, path.join(cwd, "bridgefuzz"));
  }

  "./.github/actions/setup"() {}

  "actions/cache/restore"(cwd, inputs) {
    const key = [...this.caches.keys()].findLast((saved) => saved.startsWith(inputs["restore-keys"]));
    if (key) copy(this.caches.get(key), cwd);
  }

  "actions/cache/save"(cwd, inputs) {
    assert.ok(!this.caches.has(inputs.key), `the key ${inputs.key} is written twice`);
    const saved = folder();
    for (const name of inputs.path.trim().split("\n")) copy(path.join(cwd, name), path.join(saved, name));
    this.caches.set(inputs.key, saved);
  }

  "actions/upload-artifact"(cwd, inputs) {
    const lines = inputs.path.trim().split("\n");
    const isLeftOut = (file) => lines.some((line) => line[0] === "!" && file.startsWith(`${line.slice(1)}/`));
    const files = fs.globSync(lines.flatMap((line) => [line, `${line}/**`]), { cwd }).filter((file) => !isLeftOut(file));
    this.artifacts.set(inputs.name, files.map((file) => path.join(cwd, file)).filter((file) => fs.statSync(file).isFile()));
  }

  "actions/download-artifact"(cwd, inputs) {
    for (const [name, files] of this.artifacts) {
      if (!path.matchesGlob(name, inputs.pattern)) continue;
      for (const file of files) copy(file, path.join(cwd, inputs.path, path.basename(file)));
    }
  }
}

/**
 * Gives the machine's folder. The last three options are keyed by the names of steps.
 * @param {object} options.extra words to add to a command
 * @param {object} options.codes the exit code to assert, if not 0
 * @param {string} options.lostAt the step at which the machine is lost
 */
export function runJob(services, job, { matrix, env, extra = {}, codes = {}, lostAt }) {
  const context = { matrix, github: { run_id: services.runId, run_attempt: 1 } };
  const expand = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        `${value}`.replaceAll(/\$\{\{ (\w+)\.(\w+) \}\}/g, (_, scope, key) => context[scope][key]),
      ]),
    );
  const cwd = folder();
  let failed = false;
  for (const step of job.steps) {
    if (lostAt && step.name === lostAt) break;
    if (failed && !/!cancelled\(\)|always\(\)/.test(step.if ?? "")) continue;
    if (step.uses) {
      services[step.uses.split("@")[0]](cwd, expand(step.with));
      continue;
    }
    const code = codes[step.name] ?? 0;
    shell(code, `${step.run} ${extra[step.name] ?? ""}`, { cwd, env: { ...env, ...expand(job.env) } });
    failed ||= code !== 0 && !step["continue-on-error"];
  }
  return cwd;
}
