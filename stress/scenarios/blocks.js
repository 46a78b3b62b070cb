// Native queues use blocks and adapters and let them go, while other queues collect.
// The hazard: the last release of one comes on a background queue.
const { anyCollection, anyObject, onMain, onQueues, scenario } = require("../support.js");

const STEPS = 20;

/** @type {((number: number, held: object) => unknown)[]} */
const makers = [
  (number, held) => () => (held.serial() > 0 ? number : 0),
  (number, held) => [number, held],
  (number, held) => ({ number, held }),
  (number) => new Map([["number", number]]),
  (number) => Int32Array.of(number),
];

scenario(2000, async (round) => {
  const { below, objects, threads } = round;
  stressResetSlots(objects);
  let next = 0;
  function give() {
    for (const end = Math.min(next + objects / STEPS, objects); next < end; next++) {
      const value = makers[below(makers.length)](next + 1, anyObject(round));
      const isBlock = typeof value === "function";
      (isBlock ? stressPutBlock : stressPut)(next, value);
      // Two queues race to be the last.
      for (let i = 0; i < 2; i++) stressReadAndClearLater(below(threads), next, isBlock, next + 1);
    }
  }
  await Promise.all([onMain(STEPS, give), onQueues(threads, 2, () => anyCollection(round))]);
  return 0;
});
