// Sets up jasmine-core on the bridge. The host then loads the spec files and calls
// __specRunner.start(). The BFHost functions are in spec_runner.mm.
(function () {
  "use strict";

  const jasmineRequire = require(BFHostCurrentFile());
  const jasmine = jasmineRequire.core(jasmineRequire);
  const env = jasmine.getEnv({ suppressLoadErrors: true });
  env.configure({ random: false, forbidDuplicateNames: false });
  const api = jasmineRequire.interface(jasmine, env);

  // Specs may install Jasmine's mock clock, or spy on the console.
  const realSetTimeout = setTimeout;
  const print = console.log.bind(console);

  // ---- Jasmine 2's more lenient rules ----

  const FILLER = "(a suite without specs)";
  const OUTSIDE = "(outside any suite)";
  let declarations = 0;
  let running = OUTSIDE; // The name of the spec or suite.

  /**
   * `done` may be called twice, or with a value that is not an error, or from an async function.
   * @param {unknown} body
   * @returns {unknown}
   */
  function withLenientDone(body) {
    if (typeof body !== "function" || body.length === 0) return body;
    return function (done) {
      const name = running;
      let finished = false;
      const finish = (failed, value) => {
        if (finished) {
          // Jasmine has moved on, and would blame another spec.
          if (failed) record(name, "failed", [`Failed after done(): ${value?.stack ?? jasmine.makePrettyPrinter()(value)}`]);
          return;
        }
        finished = true;
        if (failed) done.fail(value);
        else done();
      };
      const lenient = (value) => {
        const isError = [Error, NSError, NSException].some((kind) => value instanceof kind);
        if (value != null && !isError) {
          write({ warning: `${name}: done() was given ${jasmine.makePrettyPrinter()(value)}, which passes only in Jasmine 2` });
        }
        finish(isError, value);
      };
      lenient.fail = (value) => finish(true, value);
      const result = body.call(this, lenient);
      if (result instanceof Promise) result.catch(lenient.fail);
    };
  }

  Object.assign(global, api);
  for (const name of ["beforeAll", "beforeEach", "afterEach", "afterAll"]) {
    global[name] = (body, timeout) => api[name](withLenientDone(body), timeout);
  }
  for (const name of ["it", "fit", "xit"]) {
    global[name] = (description, body, timeout) => {
      declarations++;
      return api[name](description, withLenientDone(body), timeout);
    };
  }
  // A suite may be empty, as one is that returns early in a mode that it does not concern.
  for (const name of ["describe", "fdescribe", "xdescribe"]) {
    global[name] = (description, body) =>
      api[name](description, function () {
        const before = ++declarations;
        body.call(this);
        if (declarations === before) api.xit(FILLER);
      });
  }

  // A task of its own gives each spec a drained autorelease pool and no kept WeakRef targets.
  api.beforeEach((done) => {
    realSetTimeout(() => done(), 0);
  });
  api.afterEach(() => {
    const errors = BFHostTakeErrors();
    if (errors) api.fail(`Uncaught: ${errors}`);
  });

  // ---- Results ----

  const counts = { passed: 0, failed: 0, pending: 0 };
  let excluded = 0; // Of the pending ones.

  /**
   * UTF-8 cannot hold half a surrogate pair, so that is spelled out.
   * @param {Record<string, unknown>} fields
   */
  function write(fields) {
    const spell = (half) => `\\u${half.charCodeAt(0).toString(16)}`;
    const wellFormed = (_key, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, spell) : value);
    BFHostRecord(JSON.stringify(fields, wellFormed));
  }

  /**
   * @param {string} name
   * @param {"passed" | "failed" | "pending"} status
   * @param {string[]} messages
   * @param {number} [milliseconds]
   */
  function record(name, status, messages, milliseconds) {
    counts[status]++;
    write({ name, status, messages, seconds: (milliseconds ?? 0) / 1000 });
    if (status !== "failed") return;
    print(`FAILED ${name}\n${messages.join("\n").replace(/^/gm, "  ")}`);
  }

  /**
   * @param {{failedExpectations: {message: string, stack?: string}[]}} result
   * @returns {string[]} Each failure, with the frames that are in the user's files.
   */
  function failuresOf(result) {
    return result.failedExpectations.map(({ message, stack }) => {
      const frames = (stack ?? "")
        .split("\n")
        .filter((line) => /^\s+at /.test(line) && !/<Jasmine>|jasmine_boot\.js/.test(line));
      return [message, ...frames].join("\n");
    });
  }

  /**
   * Records what failed outside any spec: in `describe`, `beforeAll` or `afterAll`.
   * @param {string} name
   * @param {Parameters<typeof failuresOf>[0]} result
   */
  function recordSuite(name, result) {
    if (result.failedExpectations.length > 0) record(name, "failed", failuresOf(result));
  }

  const suites = [OUTSIDE];
  env.addReporter({
    suiteStarted(result) {
      suites.push((running = result.fullName));
    },
    specStarted(result) {
      running = result.fullName;
    },
    specDone(result) {
      running = suites.at(-1);
      if (result.description === FILLER) return;
      if (result.status === "excluded") excluded++;
      if (result.status === "passed" || result.status === "failed") {
        record(result.fullName, result.status, failuresOf(result), result.duration);
      } else {
        record(result.fullName, "pending", result.pendingReason ? [result.pendingReason] : []);
      }
    },
    suiteDone(result) {
      recordSuite(suites.pop(), result);
      running = suites.at(-1);
    },
    jasmineDone(result) {
      recordSuite(OUTSIDE, result);
      print(`${counts.passed} passed, ${counts.failed} failed, ${counts.pending} pending`);
      // Once a spec has failed, Jasmine no longer says that the run is incomplete.
      const focused = excluded > 0 || result.incompleteCode === "focused";
      write({ finished: true, focused });
      BFHostFinish(counts.passed, counts.failed, Number(focused));
    },
  });

  const { getConfig } = require("ns:runtime");
  const mode = `${getConfig("wrapperLifetimeMode")}/${getConfig("wrapperLifetimeScope")}`;
  write({ mode, engine: BFHostEngine() });

  Object.defineProperty(global, "__specRunner", {
    value: {
      failFile: () => record(BFHostCurrentFile(), "failed", [BFHostTakeErrors()]),
      start: () => void env.execute(),
    },
  });
})();
