// Timeouts and intervals. A loaded machine may make any of them late, but none may be early.
"use strict";

const { Choices, after, alike, mistyped, raise, range, same, sizeOf } = require("./support/checks.js");

const HOUR = 3600 * 1000;

/** @param {number} n */
async function checkOrder(n) {
  const choices = new Choices(n);
  const fates = range(sizeOf(n) + 3, () => choices.among(["runs", "runs", "cleared", "cleared by the first"]));
  const having = (fate) => range(fates.length).filter((i) => fates[i] === fate);
  const ran = [];
  setTimeout(() => having("cleared by the first").forEach((i) => clearInterval(timers[i])));
  // Each of these delays is zero.
  const timers = fates.map((_, i) =>
    setTimeout((...values) => ran.push(values), choices.among([0, -1, NaN, undefined, "0", 0.9, 2 ** 32, 2 ** 31]), i, n),
  );
  for (const i of having("cleared")) clearTimeout(timers[i]);
  for (const i of having("runs")) clearTimeout(`${timers[i]}`);
  alike([new Set(timers).size, timers.every((timer) => Number.isInteger(timer) && timer > 0), ran], [timers.length, true, []]);
  await after(0);
  alike(
    ran,
    having("runs").map((i) => [i, n]),
  );
  for (const timer of [timers[0], undefined, n + 0.5]) clearTimeout(timer);
  same(
    await new Promise((resolve) =>
      setTimeout(function () {
        resolve(this === globalThis);
      }),
    ),
    true,
  );
  for (const start of [setTimeout, setInterval]) mistyped(() => start("code", 0), /must be a function/);
}

/** @param {number} n */
async function checkDelays(n) {
  const choices = new Choices(n);
  // A later timer that is due sooner must not wait for these, nor the event loop once they are cleared.
  const distant = range(sizeOf(n, 1025), () => setTimeout(() => raise(new Error("an hour has not passed")), HOUR));
  try {
    const start = fuzzMilliseconds();
    const delays = range(sizeOf(n, 1025), () => 1 + choices.below(3));
    const waits = await Promise.all(delays.map((delay) => after(delay).then(() => fuzzMilliseconds() - start)));
    alike(
      delays.filter((delay, i) => waits[i] < delay),
      [],
    );
  } finally {
    distant.forEach((timer) => clearTimeout(timer));
  }
}

/** @type {(period: number, count: number, onTick?: (index: number) => void) => Promise<number[]>} The time of each tick. */
async function tick(period, count, onTick) {
  const times = [];
  await new Promise((resolve) => {
    const step = (given) => {
      onTick?.(times.length);
      if (times.push(given === period ? fuzzMilliseconds() : NaN) === count) resolve(clearTimeout(interval));
    };
    const interval = setInterval(step, period, period);
  });
  await after(Math.max(period, 1));
  same(times.length, count);
  return times;
}

/** @param {number} n */
async function checkIntervals(n) {
  const period = n & 1 ? 0 : 2;
  const start = fuzzMilliseconds();
  alike(
    (await tick(period, 3)).map((time, i) => time - start >= Math.max(period, 1) * (i + 1)),
    [true, true, true],
  );
  // The first tick overruns several. The second is due already, and the rest keep to the schedule.
  const times = await tick(1, 4, (index) => {
    for (const end = fuzzMilliseconds() + 4; index === 0 && fuzzMilliseconds() < end;);
  });
  same(times[3] - times[0] >= 1, true);
}

// A late tick does not move the next, which therefore comes before a timeout that is due just after it.
async function checkSchedule() {
  const PERIOD = 4;
  const start = fuzzMilliseconds();
  const order = [];
  const ticking = tick(PERIOD, 2, (index) => order.push(index));
  const timeout = after(2 * PERIOD + 1).then(() => order.push("timeout"));
  while (fuzzMilliseconds() < start + 1.6 * PERIOD);
  const [[first]] = await Promise.all([ticking, timeout]);
  // If the machine has made the first later still, the second may rightly have been left out.
  if (first < start + 2 * PERIOD) alike(order, [0, 1, "timeout"]);
}

/** @param {number} n */
exports.run = async (n) => {
  await checkOrder(n);
  await Promise.all([checkDelays(n), checkIntervals(n)]);
  await checkSchedule();
};
