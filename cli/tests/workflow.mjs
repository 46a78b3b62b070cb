// Runs the jobs of a workflow here. As on GitHub, each job has a new machine, and only the cache and
// the artifacts pass between them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";

import { load } from "js-yaml";

import { folder, launcher, read, root, run } from "./support.mjs";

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

// The same for a user's repository, whose workflow `init --ci` wrote.
export class UserServices extends Services {
  scans = []; // The SARIF logs that were uploaded.

  constructor(repository) {
    super();
    this.repository = repository;
  }

  // Gives the machine's folder.
  runNight(name, options) {
    this.beginRun();
    const { jobs } = load(read(this.repository, ".github/workflows", name));
    return runJob(this, jobs.fuzz, { env: { GITHUB_STEP_SUMMARY: path.join(folder(), "summary") }, ...options });
  }

  "actions/checkout"(cwd) {
    run(0, "git", ["clone", "--quiet", this.repository, cwd]);
  }

  "mamba-org/setup-micromamba"() {}

  "actions/cache"() {}

  "github/codeql-action/upload-sarif"(cwd, inputs) {
    this.scans.push(JSON.parse(read(cwd, inputs.sarif_file)));
  }
}

// The value of an expression of GitHub's, as far as our workflows use them.
function evaluate(expression, context) {
  const lookUp = (name) => name.split(".").reduce((value, key) => value?.[key], context) ?? "";
  const source = expression.replace(/\b[a-z]+(\.[\w-]+)+/g, (name) => JSON.stringify(lookUp(name)));
  return vm.runInNewContext(source, { cancelled: () => false, always: () => true });
}

const expand = (text, context) => `${text}`.replaceAll(/\$\{\{ (.*?) \}\}/g, (_, part) => evaluate(part, context));
const expandEach = (values = {}, context) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value, context)]));

// Each gives whether it failed.
function runAction(machine, step, context, env) {
  const { services, cwd } = machine;
  const given = expandEach(step.with, context);
  const standIn = services[step.uses.split("@")[0]];
  if (standIn) {
    standIn.call(services, cwd, given);
    return false;
  }
  const place = path.join(cwd, step.uses);
  const { inputs: declared = {}, runs } = load(read(place, "action.yml"));
  for (const name of Object.keys(given)) assert.ok(name in declared, `${step.uses} has no input ${name}`);
  const inputs = Object.fromEntries(
    Object.entries(declared).map(([name, input]) => [name, machine.inputs?.[name] ?? given[name] ?? input.default]),
  );
  return runSteps(machine, runs.steps, { ...context, inputs, steps: {} }, { ...env, GITHUB_ACTION_PATH: place });
}

function runScript({ cwd, extra = {}, codes = {}, log }, step, context, env) {
  const code = codes[step.name] ?? 0;
  const files = folder({ output: "" });
  const script = `${step.run} ${extra[step.name] ?? ""}`;
  const printed = run(code, "bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", script], {
    cwd: path.join(cwd, expand(step["working-directory"] ?? ".", context)),
    env: { ...env, ...expandEach(step.env, context), GITHUB_OUTPUT: path.join(files, "output") },
  });
  log?.(step, printed);
  const outputs = [...read(files, "output").matchAll(/^(.*?)=(.*)$/gm)].map((match) => match.slice(1));
  context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
  return code !== 0;
}

function runSteps(machine, steps, context, env) {
  let failed = false;
  for (const step of steps) {
    if (machine.lostAt && step.name === machine.lostAt) break;
    if (failed && !/!cancelled\(\)|always\(\)/.test(step.if ?? "")) continue;
    if (step.if && !evaluate(step.if.replace(/^\$\{\{(.*)\}\}$/, "$1"), context)) continue;
    const stepFailed = (step.uses ? runAction : runScript)(machine, step, context, env);
    context.steps[step.id] = { ...context.steps[step.id], outcome: stepFailed ? "failure" : "success" };
    failed ||= stepFailed && !step["continue-on-error"];
  }
  return failed;
}

/**
 * Gives the machine's folder. `extra`, `codes` and `lostAt` go by the names of steps.
 * @param {object} options.extra words to add to a command
 * @param {object} options.codes the exit code to assert, if not 0
 * @param {string} options.lostAt the step at which the machine is lost
 * @param {object} options.inputs values that replace those given to a composite action
 * @param {function} options.log gets each script's step and what it printed
 */
export function runJob(services, job, { matrix, env, cwd = folder(), ...options }) {
  const github = { run_id: services.runId, run_attempt: 1 };
  const context = { matrix, github, runner: { os: "Here", arch: "X" }, steps: {} };
  runSteps({ services, cwd, ...options }, job.steps, context, { ...env, ...expandEach(job.env, context) });
  return cwd;
}
