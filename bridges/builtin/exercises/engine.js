// The tasks that V8 posts.
"use strict";

const { alike, range, same, sizeOf } = require("./support/checks.js");

/** A WebAssembly module with nothing in it. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** @param {number} n */
exports.run = async (n) => {
  const cell = new Int32Array(new SharedArrayBuffer(8));
  // These are due at once, so nothing need keep the event loop running.
  const woken = range(sizeOf(n, 257), () => Atomics.waitAsync(cell, 0, 0, n & 1 ? 1e15 : Infinity).value);
  Atomics.notify(cell, 0);
  alike(
    await Promise.all(woken),
    woken.map(() => "ok"),
  );
  same((await WebAssembly.compile(Uint8Array.from(EMPTY_MODULE))) instanceof WebAssembly.Module, true);

  const running = setTimeout(() => {}, 1e9);
  const start = fuzzMilliseconds();
  const outcome = await Atomics.waitAsync(cell, 1, 0, 2).value;
  clearTimeout(running);
  alike([outcome, fuzzMilliseconds() - start >= 1], ["timed-out", true]);
};
