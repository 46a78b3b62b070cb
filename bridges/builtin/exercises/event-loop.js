// The topics of `await` that need no main queue, in a runtime whose event loop is its thread's own.
"use strict";

const { alike } = require("./support/checks.js");
const { allInside, collect } = require("./support/scratch.js");

const nothing = () => {};

let forgotten, distantTimer;

exports.inside = {
  ...Object.fromEntries(["timers", "promises", "engine"].map((topic) => [topic, (_, n) => require(`./${topic}.js`).run(n)])),

  // A delay of zero is due at once. A longer one runs while something else keeps the loop running.
  async foundation() {
    await new Promise(require("./run-loop.js").delay);
    const running = setTimeout(() => {}, 1e9);
    await new Promise((resolve) => NSTimer.scheduledTimerWithTimeIntervalRepeatsBlock(0.002, false, resolve));
    clearTimeout(running);
  },

  // Whatever has had its turn, or never will, is let go.
  async forgetting() {
    const queue = dispatch_get_global_queue(0, 0);
    const ways = {
      timeout: (value) => setTimeout(nothing, 1, value),
      cleared: (value) => clearInterval(setInterval(nothing, 1, value)),
      queued: (value) => dispatch_async(queue, () => value),
      settled: (value) => new Promise((resolve) => dispatch_async(queue, () => resolve(value))),
      rejected: (value) => Promise.reject(value).catch(nothing),
      listener: (value) => [addEventListener, removeEventListener].forEach((change) => change("any", value)),
      pointer: (value) => (interop.alloc(1).value = value),
    };
    forgotten = Object.entries(ways).map(([way, use]) => {
      const value = () => {};
      use(value);
      return [way, new WeakRef(value)];
    });
  },

  forgotten() {
    collect();
    alike(
      forgotten.flatMap(([way, reference]) => (reference.deref() ? way : [])),
      [],
    );
  },

  // Neither of these keeps the loop from going idle.
  async distant() {
    distantTimer = NSTimer.scheduledTimerWithTimeIntervalRepeatsBlock(3600, false, () => {});
    Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3600 * 1000);
  },

  invalidate: () => distantTimer.invalidate(),
};

exports.run = allInside(module);
