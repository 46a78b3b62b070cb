// Runs the operations of a case through the bridge's JavaScript API, and reports what it sees. It
// judges nothing. Only `variables`, `aliases` and what a case asks for may hold a wrapper once a
// job has ended, so no closure here captures one by accident.
/* exported fuzzDriver */
"use strict";

/**
 * @param {object} parts
 * @param {Record<string, any>} parts.vocabulary The tables of scripts.cc.
 * @param {Record<string, any>} parts.adapter The bridge's own; docs/bridges.md describes it.
 * @param {Record<string, Function>} parts.native The functions whose names begin with `fuzz`.
 * @param {Function} parts.makeCrossings That of the bridge's object system.
 * @param {Function} [parts.makeMore] Gives further operations, and `overrides` for each JS class.
 * @returns {(code: number, ...numbers: number[]) => void} Does an operation or a command.
 */
function fuzzDriver({ vocabulary, adapter, native, makeCrossings, makeMore }) {
  const { operations: table, shapes, counters, nil } = vocabulary;
  const runtime = native.fuzzStartingRuntime();
  const isWorker = runtime >= 0 && typeof postMessage === "function";

  /** @type {(words: string[]) => Record<string, number>} */
  const indexed = (words) => Object.fromEntries(words.map((word, index) => [word, index]));
  const roles = indexed(vocabulary.roles);
  const statuses = indexed(vocabulary.statuses);
  const callbacks = indexed(vocabulary.callbacks);
  const [valueKey, linkKey] = ["fuzzValue", "fuzzLink"].map((name) => adapter.propertyKey?.(name) ?? name);

  // The state of one case. Maps are by name.
  let variables, aliases, weakRefs, timers, workers;
  let weakMap, weakSet, registry;
  let serials, registrations, timersPosted, handlersMade;
  let countersAtStart, countersReported;
  let classNumber, classesDefined, tracing;

  // ---- Sightings ----

  // A constructor that returns its argument lets a subclass put a private field on any object.
  class Adopter {
    /** @param {object} target */
    constructor(target) {
      return target;
    }
  }
  class Serial extends Adopter {
    #serial = ++serials;

    /** @param {unknown} target */
    static of(target) {
      if (Object(target) !== target) return 0;
      if (!(#serial in target)) new Serial(target);
      return target.#serial;
    }
  }

  /** @type {(name: number) => string} */
  const shapeOf = (name) => shapes[native.fuzzShapeOf(name)];
  /** @type {(shape: string) => boolean} */
  const isObject = (shape) => shape === "fixture" || /^native-(?!block)/.test(shape);

  /** @type {(target: any) => {object: number}} */
  const call = (target) => ({ object: typeof target === "function" ? target() : crossings.nameOf(target) });

  /** @type {(name: number, target: any) => number} */
  function ask(name, target) {
    const shape = shapeOf(name);
    if (target == null || !(shape === "native-block" || isObject(shape))) return nil;
    try {
      return call(target).object;
    } catch (error) {
      if (error instanceof ReferenceError) return nil;
      throw error;
    }
  }

  /** @type {(role: string, name: number, target: any) => void} */
  function sight(role, name, target) {
    const serial = Serial.of(target);
    const answered = role === "held" || serial === 0 ? nil : ask(name, target);
    const value = serial ? Object.getOwnPropertyDescriptor(target, valueKey) : undefined;
    const keyed = serial !== 0 && !role.startsWith("lent");
    native.fuzzReportSighting(
      runtime, roles[role], name, serial, answered,
      value !== undefined, target?.[valueKey] ?? 0, value?.enumerable === false,
      Serial.of(target?.[linkKey]),
      keyed && weakMap.has(target), keyed && weakSet.has(target),
      keyed ? Serial.of(weakMap.get(target)) : 0,
    );
  }

  /** @type {(name: number, target: any) => void} */
  function hand(name, target) {
    sight("handed", name, target);
    variables.set(name, target);
  }

  /** @type {(name: number) => any} */
  const held = (name) => variables.get(name);

  /** @type {(name: number, change?: (target: any) => unknown) => void} */
  function alter(name, change) {
    change?.(held(name));
    sight("held", name, held(name));
  }

  // ---- Classes, and ways across the bridge ----

  /** @type {(visit: Function, name: number) => any} */
  function receiveArgument(visit, name) {
    let received;
    visit(name, (argument) => void (received = argument));
    // The callback outlives this job's locals, and must not keep what it was given.
    const result = received;
    received = undefined;
    return result;
  }

  /** @type {(name: number, target: any, ranOperation: boolean) => void} */
  function lend(name, target, ranOperation) {
    const keep = ranOperation && held(name) == null;
    sight(keep ? "lent-and-kept" : "lent", name, target);
    if (keep) variables.set(name, target);
  }

  /** @type {(describe: () => string) => void} Says how far a compound line has come. */
  const progress = (describe) => tracing && native.fuzzNoteProgress?.(describe());

  const more = makeMore?.({
    progress,
    isWorker, sight, hand, held, shapeOf,
    report: (kind, id) => native.fuzzReportCallback(runtime, callbacks[kind], id),
    nextTask: () => timersPosted++,
    classNumber: () => classNumber,
    isTracing: () => tracing,
  });
  /** @type {(key?: number) => void} Runs a nested action: that of the key, or the current line's. */
  const reenter = (key = 0) => void native.fuzzReenter?.(key);
  const crossings = makeCrossings({
    vocabulary, adapter, native, sight, held, lend, receiveArgument, progress, reenter, more,
  });
  const classes = {};
  /** @type {(kind: string) => any} */
  const classOf = (kind) => (classes[kind] ??= crossings.classes[kind](`Fuzz_${kind}_${classNumber}_`));

  /** @type {(x: number, choices: Record<string, string>) => void} */
  function construct(x, choices) {
    native.fuzzNameNext(x);
    hand(x, crossings.construct(x, choices, `_${classNumber}_`));
  }

  // ---- Values, which show native code a number and an object ----

  /** @type {Record<string, () => any>} */
  const valueMakers = {
    function() {
      function made(index) {
        if (index !== 0) return made.object;
        reenter();
        return adapter.box?.(made.number) ?? made.number;
      }
      return Object.assign(made, { number: 0, object: null });
    },
    array: () => [0, null],
    object: () => ({ number: 0, object: null }),
    map: () => new Map([["number", 0]]),
    bytes: () => new Int32Array(1),
  };

  /** @type {(value: any, kind: string) => any} */
  function withGetter(value, kind) {
    if (kind !== "array" && kind !== "object") return value;
    let number = 0;
    const get = () => (reenter(), number);
    const set = (/** @type {number} */ given) => void (number = given);
    return Object.defineProperty(value, kind === "array" ? 0 : "number", { get, set, enumerable: true });
  }

  /** @type {(name: number, key: "number" | "object", content: any) => void} */
  function show(name, key, content) {
    const shape = shapeOf(name);
    if (shape === "function" || shape === "object") held(name)[key] = content;
    if (shape === "array") held(name)[key === "number" ? 0 : 1] = content;
    if (shape === "map") held(name).set(key, content);
    if (shape === "bytes" && key === "number") held(name)[0] = content;
  }

  // ---- Operations ----

  // Node's timers keep their functions after they have run.
  /** @type {(id: number, target: object, hook: number) => () => object} */
  const holdingTask = (id, target, hook) => () => {
    native.fuzzReportCallback(runtime, callbacks.timer, id);
    if (hook) reenter(hook);
    const result = target;
    target = undefined;
    return result;
  };

  /** @type {(id: number, target: object) => () => void} */
  const holdingHandler = (id, target) => () => {
    native.fuzzReportCallback(runtime, callbacks.handler, id);
    void target;
  };

  // Only the built-in bridge reports its collections. Elsewhere the driver speaks for the collector.
  /** @param {string} kind */
  function collect(kind) {
    const unseen = !native.fuzzCollections;
    if (unseen) native.fuzzReportCollection(runtime, kind === "" || (isWorker && kind !== "minor"));
    if (kind === "") return adapter.collect();
    if (kind === "minor" || (isWorker && kind === "pressure")) return adapter.collectYoung?.();
    if (unseen) {
      for (let i = 0; i < 256; i++) globalThis.fuzzGarbage = new Array(8192);
    } else {
      const before = native.fuzzCollections(runtime);
      while (native.fuzzCollections(runtime) === before) globalThis.fuzzGarbage = new Array(8192);
    }
    globalThis.fuzzGarbage = undefined; // Or each later collection would read it.
  }

  /** @type {(target: any) => any} */
  const proxied = (target) => new Proxy(target, {});

  // By opcode. Each returns nothing, or fields of its reply.
  /** @type {Record<string, (...words: any[]) => void | object>} */
  const operations = {
    kNew: (x, kind) => operations.kObtain(x, "constructor", kind),
    kObtain(x, way, kind) {
      native.fuzzNameNext(x);
      hand(x, crossings.makers[way](classOf(kind)));
    },
    kConstruct: (x, way, initializer, author, kind, ancestors) =>
      construct(x, { way, initializer, author, kind, ancestors }),
    kSubstitute: (x, way, author, kind, ancestors) =>
      construct(x, { way, initializer: "substituting", author, kind, ancestors }),
    kCreateExtended(x, kind) {
      native.fuzzNameNext(x);
      crossings.create(classOf(kind));
    },
    kCopy(x, y) {
      native.fuzzNameNext(y);
      hand(y, crossings.copy(held(x)));
    },
    kWrap(x) {
      const shape = shapeOf(x);
      if (shape === "native-block") return hand(x, native.fuzzNamedBlock(x));
      hand(x, shape === "function" ? native.fuzzNamedFunction(x) : native.fuzzNamed(x));
    },
    kWrapVia: (x, way) => hand(x, crossings.wrappers[way](x)),
    kDrop: (x) => void variables.delete(x),

    kSet: (x, number) => operations.kSetVia(x, number, "plainly"),
    kSetVia(x, number, way) {
      show(x, "number", number);
      alter(x, (target) => {
        if (way !== "hidden") return ((way === "proxy" ? proxied(target) : target)[valueKey] = number);
        const hidden = { value: number, enumerable: false, writable: true, configurable: true };
        Object.defineProperty(target, valueKey, hidden);
      });
    },
    kUnset(x) {
      show(x, "number", 0);
      alter(x, (target) => delete target[valueKey]);
    },
    kLink(x, y) {
      show(x, "object", isObject(shapeOf(y)) ? held(y) : null);
      alter(x, (target) => (target[linkKey] = held(y)));
    },
    kUnlink(x) {
      show(x, "object", null);
      alter(x, (target) => delete target[linkKey]);
    },
    kFollow: (x, y, weak) => hand(y, weak ? weakMap.get(held(x)) : held(x)[linkKey]),
    kFreeze: (x) => void Object.freeze(held(x)),

    kCall: (x) => call(held(x)),
    kCallVia(x, way) {
      if (way === "proxy") return call(proxied(held(x)));
      if (way === "to-string") return { text: held(x).toString() };
      held(x).number = x;
      return { object: held(x).number };
    },
    kPass: (x) => ({
      object: shapeOf(x) === "native-block" ? native.fuzzNameOfBlock(held(x)) : native.fuzzNameOf(held(x)),
    }),
    kPassProxy: (x) => ({ object: native.fuzzNameOf(proxied(held(x))) }),
    kPassConsumed: (x) => ({ object: native.fuzzConsume(held(x)) }),
    kReleaseCounterpart: (x) => void adapter.releaseExplicitly(held(x)),
    kReleaseProxy: (x) => void adapter.releaseExplicitly(proxied(held(x))),
    kAlias: (x, kind) => void aliases.set(x, kind === "proxy" ? proxied(held(x)) : held(x).super),
    kCallAlias: (x) => call(aliases.get(x)),
    kUnalias: (x) => void aliases.delete(x),

    kWeakMapSet: (x) => alter(x, (target) => weakMap.set(target, x)),
    kWeakMapLink: (x, y) => alter(x, (target) => weakMap.set(target, held(y))),
    kWeakMapDelete: (x) => alter(x, (target) => weakMap.delete(target)),
    kWeakSetAdd: (x) => alter(x, (target) => weakSet.add(target)),
    kWeakSetDelete: (x) => alter(x, (target) => weakSet.delete(target)),
    kWeakRef: (x) => void weakRefs.set(x, new WeakRef(held(x))),
    kDeref: (x) => hand(x, weakRefs.get(x).deref()),
    kRegister: (x, hook) => void registry.register(held(x), { id: registrations++, hook }, held(x)),
    kUnregister: (x) => void registry.unregister(held(x)),

    kGc: (kind) => void collect(kind),
    kTimer(x, kind, hook) {
      const task = holdingTask(timersPosted++, held(x), hook);
      if (kind === "main-queue") return void dispatch_async(dispatch_get_main_queue(), task);
      if (kind !== "timeout") return more.post(kind, task);
      timers.set(x, [...(timers.get(x) ?? []), setTimeout(task, 0)]);
    },
    kClearTimer: (x) => timers.get(x)?.forEach((timer) => clearTimeout(timer)),
    kPolicy: (policy) => void adapter.configure("releasedObjectPolicy", policy),
    kWarnings: (state) => void adapter.configure("wrapperLifetimeWarnings", state === "on"),
    kAutorelease: (x) => void native.fuzzAutorelease(x),

    kValue: (x, kind, getter) => hand(x, getter ? withGetter(valueMakers[kind](), kind) : valueMakers[kind]()),
    kGive(x) {
      const same = (shapeOf(x) === "function" ? native.fuzzKeepFunction : native.fuzzKeep)(x, held(x));
      return { object: same ? x : nil };
    },
    kListen: (x, y) => void crossings.listen(held(x), holdingHandler(handlersMade++, held(y))),
    kStackBlock: (x) => hand(x, receiveArgument(native.fuzzVisitStackBlock, x)),
    kInsert(x, y) {
      if (shapeOf(x) === "native-array") held(x).addObject(held(y));
      else held(x).setObjectForKey(held(y), `${y}`);
    },
    kFetch(x, y) {
      const inArray = shapeOf(x) === "native-array";
      hand(y, inArray ? held(x)[native.fuzzIndexOf(x, y)] : held(x).objectForKey(`${y}`));
    },
    kBuffer: (x, y) => void variables.set(y, interop.bufferFromData(held(x))),
    kStruct: (x, number) => void variables.set(x, CGRectMake(0, 0, number, 0).size),
    kRead: (x) => ({
      number: shapeOf(x) === "struct" ? held(x).width : new Int32Array(held(x))[0],
    }),

    kStartWorker: (x) => void workers.set(x, new Worker(native.fuzzWorkerScript())),
    kSpawn(fate) {
      const script = fate === "closing" ? "closing_worker.js" : "idle_worker.js";
      const worker = new Worker(`${native.fuzzScriptFolder()}/exercises/support/${script}`);
      if (fate === "terminated") worker.terminate();
    },
    kExtend() {
      const made = FuzzObject.extend({ answer: () => 0 }, { name: `Fuzz_${classNumber}_${classesDefined++}_` });
      const name = NSStringFromClass(made);
      if (NSClassFromString(name) !== made) throw new Error(`${name} names another class`);
    },

    ...more,

    kExpectReleased(x) {
      alter(x);
      return call(held(x));
    },
    kExpectInWeakMap: (x) => alter(x),
    kExpectValue: (x) => alter(x),
    kExpectNoValue: (x) => alter(x),
  };

  /** @param {() => void | {number?: number, object?: number, text?: string}} operation */
  function reply(operation) {
    let fields;
    try {
      fields = operation();
    } catch (error) {
      const status = error?.nativeException ? "an exception" : error?.name;
      return native.fuzzReportReply(statuses[status] ?? statuses.Error, 0, nil, `${error?.message ?? error}`);
    }
    native.fuzzReportReply(statuses.returned, fields?.number ?? 0, fields?.object ?? nil, fields?.text);
  }

  // ---- Commands ----

  /** @type {(number: number, traced: number) => void} */
  function reset(number, traced) {
    [variables, aliases, weakRefs, timers, workers] = Array.from({ length: 5 }, () => new Map());
    more?.reset();
    weakMap = new WeakMap();
    weakSet = new WeakSet();
    // A case that failed may have left registrations.
    if (typeof FinalizationRegistry === "function") {
      registry = new FinalizationRegistry(({ id, hook }) => {
        if (classNumber !== number) return;
        native.fuzzReportCallback(runtime, callbacks.finalized, id);
        if (hook) reenter(hook);
      });
    }
    serials = registrations = timersPosted = handlersMade = classesDefined = 0;
    classNumber = number;
    tracing = traced !== 0;
    countersAtStart = countersReported = adapter.readCounters?.();
    if (runtime >= 0 || !adapter.configure) return;
    operations.kPolicy("report");
    operations.kWarnings("on");
  }

  function audit() {
    if (!adapter.readCounters) return;
    const now = adapter.readCounters();
    counters.forEach((key, index) => {
      if (now[key] === countersReported[key]) return;
      native.fuzzReportCounter(runtime, index, now[key] - countersAtStart[key]);
    });
    countersReported = now;
  }

  /** @type {Record<string, (first: number, second: number) => void>} */
  const commands = {
    reset,
    audit,
    post: (worker) => workers.get(worker).postMessage(null),
    terminate: (worker) => workers.get(worker).terminate(),
    end: () => (isWorker ? close() : native.fuzzShutDown(runtime)),
    conclude: () => reply(operations.conclude),
  };

  adapter.onReleasedAccess?.(() => native.fuzzReportCallback(runtime, callbacks["access-event"], 0));

  /** @type {(code: number, ...numbers: number[]) => void} */
  function dispatch(code, ...numbers) {
    if (code < 0) return void commands[vocabulary.commands[-1 - code]](...numbers);
    const { name, choices } = table[code];
    const words = numbers.map((number, index) => choices[index]?.[number] ?? number);
    if (!tracing) return reply(() => operations[name](...words));
    const outer = native.fuzzExchangeStack(new Error().stack.replace("Error", `    at ${name} (driver.js)`));
    reply(() => operations[name](...words));
    native.fuzzExchangeStack(outer);
  }

  if (!isWorker) return dispatch;
  // The second timer comes after every task that the line posted, and after those that they post.
  const becomeIdle = (then) => setTimeout(() => setTimeout(then, 0), 0);
  // A collection on the way leaves more tasks, and moves counters that may have been read already.
  function endLine() {
    const collections = native.fuzzCollections?.(runtime);
    becomeIdle(function finish() {
      audit();
      if (native.fuzzCollections?.(runtime) === collections) native.fuzzWorkerIdle(runtime);
      else endLine();
    });
  }
  globalThis.onmessage = () => {
    native.fuzzRunWorkerLine(runtime);
    endLine();
  };
  becomeIdle(() => native.fuzzWorkerIdle(runtime));
  return dispatch;
}
