// A callback does things that may upset the bridge's work around it, and then returns or throws. The
// kind of callback, its thread, its deeds and its ending combine freely.
"use strict";

const { getConfig } = require("ns:runtime");
const { Choices, alike, range, refused, sizeOf } = require("./support/checks.js");
const { Ownership, native, nativeClass, send } = require("./support/native.js");
const { Where, collect, withScratch } = require("./support/scratch.js");

const ROUNDS = 6;
const THROWN = "thrown by a callback";

let Extended, litter, callback, microtasks;

/** @type {(runtime: any) => void} */
function start(runtime) {
  const Base = nativeClass("FuzzCalling", NSObject, () => [["-relay:", "i@:i", "first"]]);
  const enter = (receiver) => void callback?.(receiver);
  Extended = {
    answering: Base.extend({
      relay: () => enter() ?? 0,
    }),
    initializing: Base.extend({
      init() {
        return enter() ?? this;
      },
    }),
    dying: Base.extend({
      dealloc() {
        enter(this);
      },
    }),
  };
  litter = { made: 0, held: [], make: (Class) => runtime.watch(Class.new(), litter.made++) };
}

/** @type {(size: number) => any} The only owner of objects whose -dealloc calls back. */
function ownerOfDying(size) {
  const owner = NSMutableArray.new();
  for (const object of range(size, () => litter.make(Extended.dying))) {
    owner.addObject(object);
    __releaseNativeCounterpart(object);
  }
  return owner;
}

/** @type {Record<string, (size: number) => unknown>} A native call reaches these, so it throws what they do. */
const underNativeCall = {
  block: () => native("B@:@?<v@?>", "call")(null, null, () => callback()),
  override: () => send("i@:i", litter.make(Extended.answering), "relay:", 1),
  initializer: () => native("@#:", "send", Ownership.retained)(Extended.initializing, "new"),
  getter: () => send("@@:Q", Object.defineProperty([], 0, { get: () => callback() }), "objectAtIndex:", 0),
  "-dealloc from native code": (size) => ownerOfDying(size).removeAllObjects(),
};

/** @type {Record<string, (size: number) => unknown>} */
const underRelease = {
  "-dealloc from an explicit release": (size) => __releaseNativeCounterpart(ownerOfDying(size)),
  "-dealloc from a collection"(size) {
    litter.held.push(range(size, () => litter.make(Extended.dying)));
    litter.held.pop().length = 0;
    collect();
  },
};

/** @type {Record<string, (runtime: any) => unknown>} */
const deeds = {
  collect: () => (litter.make(NSObject), gc()),
  release: () => __releaseNativeCounterpart(litter.make(NSObject)),
  microtask: () => (microtasks++, Promise.resolve().then(() => microtasks--)),
  turn: (runtime) => runtime.runReadyTasks(Where.here),
};

/** @type {(wrapper: object, subject: string) => void} An earlier line of the case may have set the policy. */
function checkReleased(wrapper, subject) {
  if (getConfig("releasedObjectPolicy") === "throw") refused(() => String(wrapper), /deallocated/, ReferenceError);
  else alike(String(wrapper), /^\[released /, subject);
}

exports.inside = {
  start,

  /** @type {(runtime: object, size: number) => void} */
  scatter: (_, size) => void litter.held.push(...range(size, () => litter.make(NSObject))),

  // On another thread this queues their releases.
  sweep() {
    litter.held.length = 0;
    collect();
  },

  /** @type {(runtime: any, plan: any) => boolean} Says whether the callback's exception came back to it. */
  enter(runtime, { kind, size, chosen, throws }) {
    const lent = [];
    let calls = 0;
    microtasks = 0;
    callback = (receiver) => {
      if (receiver) lent.push(receiver);
      if (calls++ > 0) return;
      for (const deed of chosen) deeds[deed](runtime);
      if (throws) throw THROWN;
    };
    let caught = false;
    try {
      (underNativeCall[kind] ?? underRelease[kind])(size);
    } catch (error) {
      if (error !== THROWN) throw error;
      caught = true;
    } finally {
      callback = undefined;
    }
    const subject = `${kind}, after [${chosen}]`;
    alike([calls > 0, lent.length], [true, kind.startsWith("-dealloc") ? size : 0], subject);
    for (const wrapper of lent) checkReleased(wrapper, subject);
    // The job has not ended, so no microtask has run.
    alike(microtasks, chosen.filter((deed) => deed === "microtask").length, subject);
    if (kind in underNativeCall) alike(caught, throws, subject);
    return caught;
  },

  tally: () => ({ made: litter.made, microtasks }),
};

/** @param {number} n */
exports.run = (n) =>
  withScratch(module, n, (runtime) => {
    const choices = new Choices(n);
    let dead = 0;
    runtime.call("start");
    for (let round = 0; round < ROUNDS; round++) {
      const where = choices.among([Where.itsThread, Where.itsThread, Where.anotherThread]);
      // Only a runtime's own thread may run its event loop.
      const possible = Object.keys(deeds).filter((deed) => deed !== "turn" || where === Where.itsThread);
      const plan = {
        kind: choices.among(Object.keys({ ...underNativeCall, ...underRelease })),
        size: 1 + choices.below(sizeOf(n, 33) + 1),
        chosen: range(choices.below(4), () => choices.among(possible)),
        throws: choices.flag(),
      };
      runtime.call("scatter", plan.size);
      if (choices.flag()) runtime.callAt(Where.anotherThread, "sweep");
      const caught = runtime.callAt(where, "enter", plan);
      const uncaught = runtime.takeOutput().filter(([level]) => level === "uncaught");
      alike(uncaught, plan.throws && !caught ? [["uncaught", THROWN, /^/, /^/, /^/]] : [], plan.kind);

      runtime.call("sweep");
      runtime.runReadyTasks();
      dead += runtime.takeDeaths().length;
      alike([runtime.call("tally"), runtime.census()], [{ made: dead, microtasks: 0 }, { pending: 0 }], plan.kind);
    }
  });
