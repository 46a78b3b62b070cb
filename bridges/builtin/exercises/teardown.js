// A runtime ends while another, on the same thread, holds what it made.
"use strict";

const { Choices, alike, range, same, sizeOf } = require("./support/checks.js");
const { addressOf, bytesAt, nativeClass, objectAt, send } = require("./support/native.js");
const { Where, withScratch } = require("./support/scratch.js");

const HOUR = 3600 * 1000;
const WAYS = ["on its thread", "from another thread", "from a callback", "from a task"];

let shelf, held;

/** @type {() => any} */
const answering = () =>
  nativeClass("FuzzAnswering", NSObject, () => [
    ["-relay:", "i@:i", "first"],
    ["-initWithTag:", "@@:i", "initialize"],
  ]);

exports.inside = {
  makeShelf: () => addressOf((shelf = NSMutableArray.new())),

  /** @type {(runtime: any, n: number, address: number, hasWorker: boolean) => void} */
  stock(runtime, n, address, hasWorker) {
    const target = objectAt(address);
    const data = NSMutableData.dataWithData(Int32Array.of(n));
    send("v@:@?<i@?i>", target, "addObject:", (ends) => (ends && runtime.shutDown(Where.here), 7));
    const Extended = answering().extend({
      relay: () => 7,
      initWithTag() {
        return this;
      },
      dealloc: () => console.log("dealloc"),
    });
    for (const value of [[n], { n }, interop.bufferFromData(data), Object.assign(Extended.new(), { n })]) target.addObject(value);
    send("v@:@?<*@?>", target, "addObject:", () => `text ${n}`);
    send("v@:@?<@?<i@?>@?>", target, "addObject:", () => () => n);
    target.addObject(NSMutableArray.arrayWithArray((shelf = range(sizeOf(n, 1025), () => NSObject.new()))));
    held = range(sizeOf(n) + 2, (i) => runtime.watch((i % 2 === 0 ? NSObject : Extended).new(), i));
    setTimeout(() => console.log("timeout"), HOUR);
    setInterval(() => console.log("interval"), HOUR);
    for (const hours of range(16, (i) => 2 ** i)) {
      const when = dispatch_time(DISPATCH_TIME_NOW, hours * HOUR * NSEC_PER_MSEC);
      dispatch_after(when, dispatch_get_global_queue(0, 0), () => console.log("dispatch_after"));
    }
    if (hasWorker) new Worker("./support/echo_worker.js").postMessage({ order: "run", content: "() => { for (;;); }" });
  },

  // On another thread, so that the release is queued.
  releaseYoungest: () => __releaseNativeCounterpart(held.at(-1)),

  /** @param {any} runtime */
  endInTask(runtime) {
    setTimeout(() => runtime.shutDown(Where.here));
    setTimeout(() => console.log("a task after the end"));
  },

  /** @type {(runtime: object, n: number, isLive: boolean, runtimes: number) => void} */
  consult(_, n, isLive, runtimes) {
    const [block, array, dictionary, data, object, giveText, giveBlock, shared] = shelf;
    // These results outlast the other runtime's job, and its pool.
    alike(
      [giveText(), giveBlock()?.(), array.objectAtIndex(0), data.length],
      isLive ? [`text ${n}`, n, n, 4] : [null, undefined, null, 0],
    );
    const counts = [...shared].map((each) => [fuzzCountRetainsOn(each), each.retainCount()]);
    alike(
      counts,
      counts.map(() => [runtimes, runtimes + 1]),
    );
    const found = [
      block(0),
      array.count,
      dictionary.count,
      dictionary.objectForKey("n"),
      dictionary.allKeys.count,
      send("i@:i", object, "relay:", 1),
    ];
    alike(found, isLive ? [7, 1, 1, n, 1, 7] : [0, 0, 0, null, 0, 0]);
    alike([array instanceof NSArray, object.n, new Int32Array(bytesAt(data.bytes, 4))[0]], [true, undefined, n]);
    if (!isLive) same(object.class().alloc().initWithTag(1), null);
  },

  endInCallback: () => same(shelf[0](1), 7),
};

/** @param {number} n */
exports.run = (n) =>
  withScratch(module, n, (survivor) =>
    withScratch(
      module,
      n,
      (ending) => {
        const choices = new Choices(n);
        const way = choices.among(WAYS);
        ending.call("stock", n, survivor.call("makeShelf"), choices.below(3) === 0);
        survivor.call("consult", n, true, 2);
        ending.runReadyTasks(); // Nothing is due, so this returns.
        if (way === "from a task") ending.call("endInTask");
        ending.callAt(Where.anotherThread, "releaseYoungest");

        if (way === "on its thread") ending.shutDown(Where.itsThread);
        if (way === "from a callback") survivor.call("endInCallback");
        if (way === "from a task") ending.runUntilIdle();
        if (way === "from another thread") {
          ending.shutDown(Where.anotherThread);
          alike([ending.evaluate("1"), ending.takeDeaths()], [null, []]);
          survivor.call("consult", n, false, 2);
          survivor.runReadyTasks();
        }

        // The queued release comes first, and then the oldest wrapper.
        const last = sizeOf(n) + 1;
        alike(
          ending.takeDeaths(),
          [last, ...range(last)].map((tag) => [tag, true]),
          way,
        );
        survivor.runUntilIdle(); // No timer of the other runtime may keep it running.
        survivor.call("consult", n, false, 1);
        alike([ending.evaluate("1"), ending.census(), ending.takeOutput()], [null, { wrappers: 0, references: 0 }, []], way);
      },
      { beside: survivor },
    ),
  );
