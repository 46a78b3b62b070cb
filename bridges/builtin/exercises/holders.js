// What keeps a block, an adapter, a buffer's data, a Pointer's memory or a queue alive, and when they go.
"use strict";

const { after, alike, range, sizeOf } = require("./support/checks.js");
const { native, send } = require("./support/native.js");
const { allInside, collect } = require("./support/scratch.js");

const BLOCK = "@?<i@?>";

let owner, values, kept, collections;

/** @type {(census: {young: number, full: number}) => number} */
const collectionsIn = ({ young, full }) => young + full;

/** @type {(i: number) => object} */
const valueFor = (i) => [() => i, [i], { i }, new Map([["i", i]]), Int32Array.of(i)][i % 5];

/** @type {(runtime: any, value: object, tag: number) => void} */
function give(runtime, value, tag) {
  const address = native(`Q${typeof value === "function" ? BLOCK : "@"}`, "identity")(value);
  send("v@:Q", owner, "addObject:", address);
  runtime.watch(new interop.Pointer(address), tag);
}

/** @type {(i: number, kind: number) => number} What native code reads from the one at that index. */
function consult(i, kind) {
  const address = send("Q@:Q", owner, "objectAtIndex:", i);
  const object = new interop.Pointer(address);
  if (kind === 0) return native("iQ", native("QQ", "function-of-block")(address))(address);
  if (kind === 1) return send("@@:Q", object, "objectAtIndex:", 0);
  return kind === 4 ? send("^i@:", object, "bytes").value : send("@@:@", object, "objectForKey:", "i");
}

/** @type {(data: object) => ArrayBuffer} The buffer's retain may root the data's wrapper, so that goes. */
function onlyBufferOf(data) {
  const buffer = interop.bufferFromData(data);
  __releaseNativeCounterpart(data);
  return buffer;
}

// Each is a job of its own, in this order.
exports.inside = {
  /** @type {(runtime: object, n: number) => void} */
  giveValues(runtime, n) {
    owner = NSMutableArray.new();
    values = range(sizeOf(n, 1025) + 5, valueFor);
    values.forEach((value, i) => give(runtime, value, i));
    // The first use of a native function declares it, through adapters that the census would count.
    alike(
      range(5, (i) => consult(i, i)),
      range(5),
    );
    native(`v@:${BLOCK}`, "send");
    // Only the functions stay in reach.
    values = values.map((value) => (typeof value === "function" ? value : null));
  },

  /** @param {any} runtime */
  dropValues(runtime) {
    const size = values.length;
    collect();
    alike([runtime.census(), runtime.takeDead()], [{ references: size, unsweptReferences: 0 }, []]);
    alike(
      range(size, (i) => consult(i, i % 5)),
      range(size),
    );
    collections = collectionsIn(runtime.census());
    owner.removeObjectsInRange({ location: 1, length: size - 1 });
  },

  // New values take the places of the dead ones, and no function may be given another's block.
  /** @param {any} runtime */
  replaceValues(runtime) {
    const size = values.length;
    const census = runtime.census();
    alike([census, runtime.takeDead()], [{ references: 1 }, range(size - 1, (i) => i + 1)]);
    // The start of a collection sweeps them, also of one that nobody asked for.
    if (collectionsIn(census) === collections) alike(census, { unsweptReferences: size - 1 });
    const functions = [...range(size, (i) => () => -i), ...values.filter(Boolean)];
    for (const each of functions) send(`v@:${BLOCK}`, owner, "addObject:", each);
    alike(runtime.census(), { references: functions.length, unsweptReferences: 0 });
    alike(
      functions.map((_, i) => consult(i + 1, 0)),
      functions.map((each) => each() | 0),
    );
    owner.removeAllObjects();
  },

  /** @param {any} runtime */
  giveSelfRemoving(runtime) {
    collect();
    alike([runtime.census(), runtime.takeDead()], [{ references: 0, unsweptReferences: 0 }, [0]]);
    give(runtime, () => (owner.removeAllObjects(), runtime.takeDead().length), -1);
  },

  // A block lasts while it runs, even if it makes its last owner let go.
  /** @param {any} runtime */
  callSelfRemoving: (runtime) => alike([consult(0, 0), runtime.takeDead()], [0, [-1]]),

  /** @type {(runtime: any, n: number) => void} */
  takeNative(runtime, n) {
    const makers = [
      (i) => runtime.watch(native("@?<i@?i>i", "adder")(i), i),
      (i) => new Int32Array(onlyBufferOf(runtime.watch(NSData.dataWithData(Int32Array.of(i)), i))),
      (i) => Object.assign(new interop.Reference(interop.types.int32, interop.alloc(8).add(8).subtract(4)), { value: i }),
      (i) => CGRectMake(0, 0, i, 0).size,
      (i) => dispatch_queue_create(`${i}`, null),
    ];
    kept = range(sizeOf(n, 1025) + 5, (i) => makers[i % 5](i));
  },

  /** @param {any} runtime */
  async useNative(runtime) {
    collect();
    await after(0);
    const readers = [
      (add, i) => add(1000 - (i % 1000)) + i,
      (view) => view[0],
      ({ value }) => value,
      ({ width }) => width,
      (queue) => +dispatch_queue_get_label(queue),
    ];
    alike([kept.map((each, i) => readers[i % 5](each, i)), runtime.takeDead()], [range(kept.length), []]);
    kept.fill(null);
  },

  /** @param {any} runtime */
  async dropNative(runtime) {
    collect();
    await after(0);
    alike([runtime.takeDead(), runtime.census()], [range(kept.length).filter((i) => i % 5 < 2), { wrappers: 1, references: 0 }]);
  },

  // Many buffers share one NSData, which the last of them still needs.
  /** @type {(runtime: any, n: number) => void} */
  share(runtime, n) {
    const data = runtime.watch(NSMutableData.dataWithLength(4), 0);
    kept = range(sizeOf(n, 257) + 1, () => interop.bufferFromData(data)).slice(-1);
    new Int32Array(kept[0])[0] = n;
    __releaseNativeCounterpart(data);
  },

  /** @type {(runtime: any, n: number) => Promise<void>} */
  async outlast(runtime, n) {
    collect();
    await after(0);
    alike([new Int32Array(kept.pop())[0], runtime.takeDead()], [n, []]);
  },

  /** @param {any} runtime */
  async end(runtime) {
    collect();
    await after(0);
    alike(runtime.takeDead(), [0]);
  },
};

exports.run = allInside(module);
