// Each use of a released wrapper under each policy, and the listeners that hear of it.
"use strict";

const { Choices, alike, range, refused, same, sizeOf } = require("./support/checks.js");
const { native, send } = require("./support/native.js");
const { allInside, configured, watchCounters } = require("./support/scratch.js");

const EVENT = "releasednativeaccess";

/** @returns {any} */
function releasedWrapper() {
  const object = NSObject.new();
  __releaseNativeCounterpart(object);
  return object;
}

/** For each use: what it does, what it gives if it does not throw, and the policies under which it throws. */
const uses = [
  ["native argument", (released) => native("Q@", "identity")(released), 0, ["throw"]],
  ["native argument", (released) => interop.handleof(new Proxy(released, {})), null, ["throw"]],
  ["native argument", (released) => Object.assign(NSMutableArray.new(), [released])[0], null, ["throw"]],
  ["collection element", (released) => NSArray.arrayWithArray([released]).count, 1, []],
  ["collection element", (released) => send("@@:@", { released }, "objectForKey:", "released"), null, []],
  ["return value", (released) => callBlock(() => released), 0, []],
  ["native call", (released) => released.hash, undefined, ["report", "throw"]],
  ["native call", (released) => released.isEqual(null), undefined, ["report", "throw"]],
  ["toString", (released) => `${released}`, "[released NSObject]", ["throw"]],
];

/** @type {(body: () => unknown) => number} The address that the block gives native code. */
const callBlock = (body) => native("Q@?<@@?>", native("Q@?<@@?>", "function-of-block")(body))(body);

/** @type {(runtime: any, policy: string, repeats: number) => Promise<void>} */
async function checkUses(runtime, policy, repeats) {
  same(require("ns:runtime").getConfig("releasedObjectPolicy"), policy);
  const events = [];
  const listener = (event) => events.push(event);
  addEventListener(EVENT, listener);
  for (const [operation, use, result, throwing] of uses) {
    const released = releasedWrapper();
    const message = `The native object was released by __releaseNativeCounterpart (${operation})`;
    const moved = watchCounters();
    const throws = throwing.includes(policy);
    if (throws) same(refused(() => use(released), /./, ReferenceError).message, message);
    else
      alike(
        range(repeats, () => use(released)),
        range(repeats, () => result),
        operation,
      );
    alike([events, moved().releasedAccesses >= (throws ? 1 : repeats)], [[], true], operation);
    await null;
    const isReported = !throws && operation !== "toString";
    const event = {
      type: EVENT,
      target: globalThis,
      cancelable: true,
      defaultPrevented: false,
      operation,
      error: { name: "ReferenceError", message },
    };
    alike(
      [events.splice(0), runtime.takeOutput()],
      isReported ? [[event], [["warning", /^ReferenceError: The native object/]]] : [[], []],
      operation,
    );
  }
  removeEventListener(EVENT, listener);
}

/** @returns {Promise<void>} Settles once the event has been sent. */
async function sendEvent() {
  native("Q@", "identity")(releasedWrapper());
}

exports.inside = {
  /** @type {(runtime: object, n: number) => Promise<void>} */
  async uses(runtime, n) {
    for (const policy of ["throw", "report"])
      await configured({ releasedObjectPolicy: policy }, () => checkUses(runtime, policy, sizeOf(n, 257)));
    refused(
      () => __releaseNativeCounterpart(releasedWrapper()),
      /^\[released NSObject\] is an object which is not a native wrapper/,
    );
  },

  /** @type {(runtime: any, n: number) => Promise<void>} */
  listeners: (runtime, n) =>
    configured({ releasedObjectPolicy: "report" }, async () => {
      const choices = new Choices(n);
      const heard = [];
      const fates = range(sizeOf(n), () => choices.among(["stays", "once", "removed", "removed by the first"]));
      const listeners = fates.map((_, i) => () => heard.push(i));
      const late = () => heard.push("late");
      const having = (...wanted) => range(fates.length).filter((i) => wanted.includes(fates[i]));
      function first() {
        same(this, globalThis);
        for (const i of having("removed by the first")) removeEventListener(EVENT, listeners[i]);
        addEventListener(EVENT, late);
        throw "from a listener";
      }
      addEventListener(EVENT, first, { once: true });
      // Adding a listener again changes nothing.
      for (const isAgain of [false, true])
        listeners.forEach((each, i) => addEventListener(EVENT, each, { once: (fates[i] === "once") !== isAgain }));
      for (const i of having("removed")) removeEventListener(EVENT, listeners[i]);
      for (const i of having("stays")) removeEventListener("other", listeners[i]);
      addEventListener("other", () => heard.push("other"));

      await sendEvent();
      alike(heard.splice(0), having("stays", "once"));
      alike(
        runtime.takeOutput().map(([level, text]) => [level, text]),
        [
          ["uncaught", "from a listener"],
          ["warning", /released/],
        ],
      );
      addEventListener(EVENT, (event) => event.preventDefault());
      addEventListener(EVENT, (event) => heard.push(event.defaultPrevented));
      await sendEvent();
      alike([heard, runtime.takeOutput()], [[...having("stays"), "late", true], []]);
    }),

  // A callback may release what the calls around it are working on. Each object lasts until its own returns.
  /** @type {(runtime: any, n: number) => void} */
  inUse(runtime, n) {
    const depth = sizeOf(n, 33);
    const objects = range(depth, (i) => runtime.watch(NSObject.new(), i));
    const callWith = native("B@@@?<v@?>", "call");
    function descend(level) {
      if (level === depth) return objects.forEach((object) => __releaseNativeCounterpart(object));
      callWith(null, objects[level], () => {
        descend(level + 1);
        alike(runtime.takeDead(), level + 1 < depth ? [level + 1] : []);
      });
    }
    descend(0);
    alike(runtime.takeDead(), [0]);

    const ways = [(array) => array[0], (array) => (array[0] = n), (array) => `${array}`, (array) => send("Q@:", array, "count")];
    const releasing = (result) =>
      function () {
        __releaseNativeCounterpart(this);
        alike(runtime.takeDead(), []);
        return result;
      };
    const members = {
      init() {
        return this;
      },
      count: releasing(0),
      description: releasing(""),
      addObject: releasing(),
    };
    const Releasing = NSMutableArray.extend(members);
    ways.forEach((use, i) => {
      use(runtime.watch(Releasing.new(), i));
      void NSThread.isMainThread; // A native call makes the releases that are due.
      alike(runtime.takeDead(), [i]);
    });
  },
};

exports.run = allInside(module);
