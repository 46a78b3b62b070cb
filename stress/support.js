// What every scenario uses. The native functions named stress... are in script_api.mm.
"use strict";

const runtime = require("ns:runtime");

const Extended = StressObject.extend({}, { name: "StressExtended" });
const queues = [];

/**
 * @typedef {object} Round
 * @property {(bound: number) => number} below A seeded random integer.
 * @property {number} threads
 * @property {number} objects
 * @property {(counter: string) => number} gained How far a lifetime counter has moved in the round.
 */

/** @type {(seed: number) => (bound: number) => number} */
function randomIntegers(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/**
 * Declares the scenario. Afterwards it must hold nothing: the runner then checks the ledger.
 * @param {number} usualObjects
 * @param {(round: Round) => Promise<number>} play Gives how often it reached its hazard.
 */
function scenario(usualObjects, play) {
  globalThis.startRound = async (seed, threads, objects) => {
    globalThis.hazardsOfRound = undefined;
    const before = runtime.getWrapperLifetimeStats();
    const gained = (counter) => runtime.getWrapperLifetimeStats()[counter] - before[counter];
    const round = { below: randomIntegers(seed), threads, objects: objects || usualObjects, gained };
    stressResetSlots(0);
    const hazards = await play(round);
    await nativeJobs();
    stressResetSlots(0);
    globalThis.hazardsOfRound = hazards + stressTakeHazards();
  };
}

/** @type {(holds: boolean, check: string, rule: string, detail?: unknown) => void} */
function demand(holds, check, rule, detail = "") {
  if (!holds) stressFail(check, rule, `${detail}`);
}

/** @returns {Promise<void>} Resolves on the main thread, in a later task. */
function turn() {
  stressProgress();
  return new Promise((resolve) => setTimeout(resolve, 0));
}

/** Waits for the native queues, and calls `meanwhile` now and then. */
async function nativeJobs(/** @type {() => void} */ meanwhile = () => {}) {
  // This is no progress, so the watchdog is not told.
  while (stressPendingJobs() > 0) {
    meanwhile();
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

/**
 * Runs `step(0)` to `step(steps - 1)` on one background queue, each as a job of its own.
 * @type {(queue: number, steps: number, step: (index: number) => void) => Promise<void>}
 */
function onQueue(queue, steps, step) {
  queues[queue] ??= dispatch_queue_create(`stress ${queue}`, null);
  return new Promise((resolve) => {
    const from = (index) => () => {
      if (index === steps) return dispatch_async(dispatch_get_main_queue(), () => resolve());
      step(index);
      dispatch_async(queues[queue], from(index + 1));
    };
    dispatch_async(queues[queue], from(0));
  });
}

/** @type {(threads: number, steps: number, step: (index: number) => void) => Promise<unknown>} */
function onQueues(threads, steps, step) {
  return Promise.all(Array.from({ length: threads }, (_, queue) => onQueue(queue, steps, step)));
}

/** @type {(steps: number, step: (index: number) => void) => Promise<void>} */
async function onMain(steps, step) {
  for (let index = 0; index < steps; index++) {
    step(index);
    await turn();
  }
}

/** @type {(round: Round) => any} A plain or an extended object. */
const anyObject = ({ below }) => new (below(2) ? Extended : StressObject)();

/** @type {(round: Round) => void} */
const anyCollection = ({ below }) => (below(3) ? gc({ type: "minor" }) : gc());

module.exports = {
  Extended, anyCollection, anyObject, demand, nativeJobs, onMain, onQueue, onQueues, scenario, turn,
};
