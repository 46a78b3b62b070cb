// The agent runs driver.js inside an outside bridge, and talks to the fixture library's link. It uses
// nothing of any one engine: what differs is in the adapter.
/* exported fuzzAgent */
"use strict";

/**
 * @param {object} parts
 * @param {Record<string, any>} parts.vocabulary
 * @param {Record<string, any>} parts.adapter
 * @param {string[]} parts.capabilities Their keys in a project file, and "objc" or "gobject".
 * @param {() => string} parts.workerScript The path of a script that starts another agent.
 * @param {() => void} [parts.onQuit]
 * @returns {{attend: () => void, rehearse: (script: string) => void}} The first serves the harness.
 */
function fuzzAgent({ vocabulary, adapter: given, capabilities, workerScript, onQuit }) {
  const has = (/** @type {string} */ capability) => capabilities.includes(capability);
  const { FuzzLink, send = (receiver, method, ...parameters) => receiver[method](...parameters) } = given;
  if (FuzzLink == null || given.FuzzObject == null) throw new Error("the adapter must give FuzzLink and FuzzObject");
  /** @type {(method: string) => (...parameters: any[]) => any} */
  const linked = (method) => (...parameters) => send(FuzzLink, method, ...parameters);
  const link = new Proxy({}, { get: (methods, method) => (methods[method] ??= linked(method)) });
  const holdsLoop = has("background-scripts");

  // ---- The adapter ----

  /** @param {string} reason */
  const refuse = (reason) => link.tell(`refuses ${reason}`);

  // An exception from one of these is the adapter's fault, and no finding.
  const guarded = {};
  for (const name of ["collect", "collectYoung", "turn", "nextJob", "subclass"]) {
    if (!given[name]) continue;
    guarded[name] = (...parameters) => {
      try {
        return given[name](...parameters);
      } catch (error) {
        refuse(`its adapter's ${name}() threw ${error}`);
        link.next();
      }
    };
  }
  const adapter = Object.setPrototypeOf(guarded, given);

  // A bridge might throw an override's exception again from any later call, or drop it.
  /** @type {(method: string, body: Function) => Function} */
  const reporting = (method, body) =>
    function (...parameters) {
      try {
        return body.apply(this, parameters);
      } catch (error) {
        link.tell(`threw ${error}`);
        return ["answer", "runDeallocHook"].includes(method) ? 0 : null; // Of the type that it must be.
      }
    };
  const { subclass } = adapter;
  guarded.subclass = (name, overrides) =>
    subclass(name, Object.fromEntries(Object.entries(overrides).map(([method, body]) => [method, reporting(method, body)])));
  /** @type {(job: () => void) => void} */
  const nextJob = adapter.nextJob ?? ((job) => setTimeout(job, 0));

  /** @returns {string | undefined} */
  function whatIsMissing() {
    const needs = [
      [true, "collect", "turn"],
      [typeof setTimeout !== "function", "nextJob"],
      [has("young-collections"), "collectYoung"],
      [has("subclasses"), "subclass"],
      [has("subclasses") && has("objc"), "callSuper"],
      [has("out-parameters") && has("objc"), "receive"],
      [has("explicit-release"), "releaseExplicitly"],
      [has("released-access"), "configure", "onReleasedAccess"],
    ];
    const lacking = needs.flatMap(([needed, ...names]) => (needed ? names : [])).find((name) => !given[name]);
    if (lacking) return `its adapter has no ${lacking}()`;
    const globals = { "weak-refs": "FinalizationRegistry", timers: "setTimeout", workers: "Worker" };
    const claim = Object.keys(globals).find((key) => has(key) && !globalThis[globals[key]]);
    return claim && `it claims "${claim}", but has no ${globals[claim]}`;
  }

  // ---- The driver ----

  /** @type {(verb: string) => (...fields: any[]) => void} */
  const telling = (verb) => (...fields) => link.tell(`${verb} ${fields.map(Number).join(" ")}`);
  let timersToAwait = false;
  let hasQuit = false; // Its listeners stay, while another agent of the same spec run serves.

  const dispatch = fuzzDriver({
    vocabulary,
    adapter,
    makeCrossings: has("objc") ? fuzzObjcCrossings : fuzzGobjectCrossings,
    native: {
      fuzzReportSighting: telling("saw"),
      fuzzReportCallback: (...fields) => !hasQuit && telling("called")(...fields),
      fuzzReportCollection: telling("collects"),
      fuzzReportReply: (status, number, object, text = "") =>
        link.tell(`replied ${status} ${Number(number)} ${Number(object)} ${text.slice(0, 1000)}`),
      fuzzStartingRuntime: () => (has("workers") ? link.starting() : -1),
      fuzzWorkerScript: workerScript,
      fuzzRunWorkerLine: link.work,
      fuzzWorkerIdle: link.idle,
      fuzzShapeOf: link.shape,
      fuzzNameNext: link.expect,
      fuzzReenter: has("reentry") ? link.reenter : undefined,
      fuzzCreate: link.create,
      fuzzNameOf: link.identify,
      fuzzNameOfBlock: link.recognize,
      fuzzConsume: link.consume,
      fuzzNamed: link.named,
      fuzzNamedRetained: link.retained,
      fuzzNamedPointer: link.pointer,
      fuzzNamedBlock: link.block,
      fuzzNamedFunction: link.callback,
      fuzzVisit: link.visit,
      fuzzVisitStackBlock: link.stack,
      fuzzStore: link.store,
      fuzzKeep: link.adopt,
      fuzzKeepFunction(name, given) {
        if (has("gobject")) link.stage(given);
        return link.keep(name, given);
      },
      fuzzAutorelease: link.relinquish,
      fuzzIndexOf: link.position,
    },
  });

  // ---- Work ----

  /**
   * Runs the event loop until two turns in a row have brought the ledger nothing.
   * @type {(then: () => void, quiet?: number) => void}
   */
  function turnUntilIdle(then, quiet = 0) {
    if (timersToAwait) {
      timersToAwait = false;
      return void setTimeout(() => turnUntilIdle(then), 0);
    }
    if (quiet === 2) return nextJob(then);
    const before = link.activity();
    adapter.turn(() => turnUntilIdle(then, link.activity() === before ? quiet + 1 : 0));
  }

  let keepAlive;
  /** @type {Record<string, (x: number, y: number, z: number) => void>} */
  const commands = {
    turn: () => turnUntilIdle(serve),
    yield: () => nextJob(serve),
    round(seed, threads, objects) {
      const round = fuzzStressRound({ adapter, link, has, nextJob, seed, threads, objects });
      round.then((verdict) => {
        link.tell(verdict);
        nextJob(serve);
      });
    },
    quit() {
      hasQuit = true;
      if (holdsLoop) clearInterval(keepAlive);
      onQuit?.();
    },
  };

  let jobMustEnd = false;
  /** @type {(code: number, x: number, y: number, z: number) => boolean} Whether it will serve() next. */
  function work(code, x, y, z) {
    const command = commands[vocabulary.commands[-1 - code]];
    timersToAwait ||= vocabulary.operations[code]?.name === "kTimer";
    const further = vocabulary.operations[code]?.choices.slice(3).map((_, index) => link.argument(3 + index));
    if (command) command(x, y, z);
    else dispatch(code, x, y, z, ...(further ?? []));
    return command !== undefined;
  }

  /** @type {(code: number, x: number, y: number, z: number) => void} */
  function enter(code, x, y, z) {
    jobMustEnd = true;
    work(code, x, y, z);
  }

  // Each line is a job of its own. The line after a collection shares its job, though, and so comes
  // before whatever that has left to the event loop.
  function serve() {
    if (holdsLoop) return link.hold();
    while (true) {
      jobMustEnd = false;
      const code = link.next();
      if (work(code, link.argument(0), link.argument(1), link.argument(2))) return;
      if (jobMustEnd || vocabulary.operations[code]?.name !== "kGc") return nextJob(serve);
    }
  }

  // ---- Starting ----

  /** @returns {() => boolean} Says whether some garbage has been found since. */
  function makeGarbage() {
    if (has("weak-refs")) {
      const references = Array.from({ length: 8 }, () => new WeakRef({}));
      return () => references.some((reference) => reference.deref() === undefined);
    }
    for (let i = 0; i < 8; i++) void (adapter.construct?.(adapter.FuzzObject) ?? new adapter.FuzzObject());
    return () => link.population() === 0;
  }

  /** @type {(isCollected: () => boolean, tries: number) => void} */
  function proveCollector(isCollected, tries) {
    adapter.collect();
    turnUntilIdle(() => {
      if (isCollected()) link.tell(`ready ${adapter.mode?.() ?? ""}`);
      else if (tries > 1) return nextJob(() => proveCollector(isCollected, tries - 1));
      else refuse("its adapter's collect() collects nothing");
      nextJob(serve);
    });
  }

  function connect() {
    if (holdsLoop || has("dealloc-hooks") || has("reentry")) link.connect(enter);
    // The link's task on the main queue is nothing that a runtime waits for.
    if (holdsLoop) keepAlive = setInterval(() => {}, 2 ** 30);
  }

  return {
    attend() {
      if (has("workers") && link.starting() >= 0) return link.connect(enter);
      if (!link.open()) throw new Error("no harness has started this process");
      const missing = whatIsMissing();
      if (missing) {
        refuse(missing);
        return void link.next();
      }
      connect();
      const isCollected = makeGarbage();
      nextJob(() => proveCollector(isCollected, 4));
      given.runLoop?.();
    },
    rehearse(script) {
      link.rehearse(script);
      connect();
      serve();
    },
  };
}
