// A *scratch runtime* is one that an exercise makes for itself, on a thread of its own and in the
// case's mode. The model does not watch it, so its scripts may collect, log, throw and end it.
// embedder_api.mm is the native half.
//
// A topic's module is loaded in both runtimes. The functions of its `inside` are for the scratch one.
"use strict";

const { Choices, alike, tracing } = require("./checks.js");
const { getConfig, setConfig } = require("ns:runtime");

// In the order of bridge.h's enumerations, and of embedder_api.mm's.
const MODES = ["resurrecting", "rooted", "canary"];
const SCOPES = ["extended", "all"];
const SURFACES = ["methods", "nativescript"];
const Where = { itsThread: 0, anotherThread: 1, here: 2 };

const [mode, scope] = [getConfig("wrapperLifetimeMode"), getConfig("wrapperLifetimeScope")];

/** @type {(text: string) => string[]} */
const linesOf = (text) => text.split("\x1e").slice(0, -1);

/** Either runtime may hold one. */
class Scratch {
  /** @param {{handle: number, file: string, surface: string}} fields */
  constructor(fields) {
    Object.assign(this, fields);
  }

  /** @type {(source: string, where?: number, name?: string) => string | null} */
  evaluate(source, where = Where.itsThread, name = "evaluated.js") {
    return fuzzEvaluate(this.handle, where, source, name);
  }

  /**
   * Calls a function of `inside` as one job. If that gives a promise, runs the event loop until idle.
   * @type {(where: number, name: string, ...values: unknown[]) => any} Values pass as JSON.
   */
  callAt(where, name, ...values) {
    const ask = (call, at) => JSON.parse(this.evaluate(`JSON.stringify(require(${JSON.stringify(__filename)}).${call})`, at));
    let outcome = ask(`start(...${JSON.stringify([this, tracing.isOn, name, values])})`, where);
    if (outcome?.isPending) {
      this.runUntilIdle();
      outcome = ask("outcome()");
    }
    if (outcome === null) throw new Error(`${name} could not run: ${this.takeOutput()}`);
    if (outcome.isPending) throw new Error(`the event loop went idle before ${name} had finished: ${this.takeOutput()}`);
    if (outcome.error) throw Object.assign(new Error(), outcome.error);
    return outcome.value;
  }

  /** @type {(name: string, ...values: unknown[]) => any} */
  call(name, ...values) {
    return this.callAt(Where.itsThread, name, ...values);
  }

  /** @param {number} where */
  runReadyTasks(where = Where.itsThread) {
    fuzzRunLoop(this.handle, where, false);
  }

  runUntilIdle() {
    fuzzRunLoop(this.handle, Where.itsThread, true);
  }

  /** @param {number} where */
  shutDown(where) {
    fuzzShutDownRuntime(this.handle, where);
  }

  /** @returns {string[][]} Each is `[level, text]`, or `["uncaught", message, file, line, stack]`. */
  takeOutput() {
    return linesOf(fuzzTakeOutput(this.handle)).map((line) => line.split("\x1f"));
  }

  /** @type {<T>(object: T, tag: number) => T} */
  watch(object, tag) {
    fuzzWatchDeath(this.handle, object, tag);
    return object;
  }

  /** @returns {[tag: number, wasOnItsThread: boolean][]} Of watched objects, in order. */
  takeDeaths() {
    return JSON.parse(`[${linesOf(fuzzTakeDeaths(this.handle))}]`);
  }

  /** @returns {number[]} The tags of those deaths, sorted. */
  takeDead() {
    return this.takeDeaths()
      .map(([tag]) => tag)
      .sort((left, right) => left - right);
  }

  /** @returns {Record<string, number>} With the numbers of `young` and `full` collections. */
  census() {
    return JSON.parse(fuzzCensusOf(this.handle));
  }
}

/**
 * @param {{filename: string}} topic Its module.
 * @param {number} n It chooses the surface.
 * @param {(runtime: Scratch) => void} use
 * @param {{mode?: string, scope?: string, warnings?: boolean, beside?: Scratch}} [options]
 */
function withScratch(topic, n, use, options = {}) {
  const surface = new Choices(~n).among(SURFACES);
  const handle = fuzzCreateRuntime(
    MODES.indexOf(options.mode ?? mode),
    SCOPES.indexOf(options.scope ?? scope),
    SURFACES.indexOf(surface),
    options.warnings ?? -1,
    options.beside?.handle ?? 0,
  );
  if (handle === 0) throw new Error("Runtime::Create refused a mode that the engine supports");
  const runtime = new Scratch({ handle, file: topic.filename, surface });
  try {
    use(runtime);
    alike(
      runtime.takeOutput().filter(([level]) => level === "uncaught"),
      [],
      "the uncaught errors",
    );
  } finally {
    fuzzDestroyRuntime(handle);
  }
}

/** @type {(topic: {filename: string, exports: any}) => (n: number) => void} A `run` that calls all of `inside`. */
const allInside = (topic) => (n) =>
  withScratch(topic, n, (runtime) => Object.keys(topic.exports.inside).forEach((name) => runtime.call(name, n)));

// ---- In the scratch runtime ----

let outcome;

/** @type {(fields: any, isTracing: boolean, name: string, values: unknown[]) => object} */
function start(fields, isTracing, name, values) {
  const succeed = (value) => (outcome = { value });
  const fail = (error) =>
    (outcome = { error: { name: error?.name, message: `${error?.message ?? error}`, stack: error?.stack } });
  tracing.isOn = isTracing;
  try {
    const result = require(fields.file).inside[name](new Scratch(fields), ...values);
    outcome = { isPending: true };
    if (typeof result?.then === "function") result.then(succeed, fail);
    else succeed(result);
  } catch (error) {
    fail(error);
  }
  return outcome;
}

// Under a `gc-` option the first only ends the marking that has begun. A canary state is swept as the
// collection after its object's death starts.
function collect() {
  for (let i = 0; i < 3; i++) gc();
}

/**
 * The settings belong to the process, so the case must find them as it left them.
 * @type {(settings: Record<string, unknown>, work: () => unknown) => Promise<void>}
 */
async function configured(settings, work) {
  const before = Object.keys(settings).map((key) => [key, getConfig(key)]);
  try {
    for (const entry of Object.entries(settings)) setConfig(...entry);
    await work();
  } finally {
    for (const entry of before) setConfig(...entry);
  }
}

/** @returns {() => Record<string, number>} Gives how far each counter has moved since this call. */
function watchCounters() {
  const read = require("ns:runtime").getWrapperLifetimeStats;
  const before = read();
  return () => Object.fromEntries(Object.entries(read()).map(([name, count]) => [name, count - before[name]]));
}

module.exports = {
  MODES,
  Where,
  allInside,
  collect,
  configured,
  mode,
  outcome: () => outcome,
  scope,
  start,
  watchCounters,
  withScratch,
};
