/* global binding */
"use strict";

// libdispatch for scripts. A script keeps the Locker while it waits, so nothing here waits for
// another function of this runtime: that one could never start.

const NSEC_PER_SEC = 1e9;
const NSEC_PER_MSEC = 1e6;
const DISPATCH_TIME_NOW = 0;
const DISPATCH_TIME_FOREVER = 2 ** 64;
const LONGEST_TIMER = 2 ** 31 - 1;

const { dispatch_get_current_queue: currentQueue, dispatch_get_main_queue: mainQueue } = globalThis;

/** @type {WeakMap<object, number>} How many functions each serial queue has yet to finish. */
const unfinished = new WeakMap();

/** @type {WeakMap<object, {entered: number, waiting: (() => void)[]}>} */
const groups = new WeakMap();

/**
 * @param {string} name
 * @param {unknown} queue
 * @param {unknown} work
 */
function requireWork(name, queue, work) {
  if (!binding.isQueue(queue) || typeof work !== "function") {
    throw new TypeError(`${name} expects a queue and a function`);
  }
}

/**
 * @param {IArguments} given
 * @param {number} expected
 */
function requireCount({ length }, expected) {
  if (length !== expected) throw new Error(`Actual arguments count: "${length}". Expected: "${expected}".`);
}

/**
 * @param {object} queue
 * @returns {boolean}
 */
function isGlobal(queue) {
  return binding.queueLabel(queue).startsWith("com.apple.root.");
}

/**
 * `work`, counted among its queue's unfinished functions where that matters to dispatch_sync.
 * @param {object} queue
 * @param {() => void} work
 * @returns {() => void}
 */
function counted(queue, work) {
  if (queue === mainQueue() || isGlobal(queue)) return work;
  unfinished.set(queue, (unfinished.get(queue) ?? 0) + 1);
  return () => {
    try {
      work();
    } finally {
      unfinished.set(queue, unfinished.get(queue) - 1);
    }
  };
}

/**
 * @param {object} queue
 * @param {() => void} work
 */
function dispatch_async(queue, work) {
  requireCount(arguments, 2);
  requireWork("dispatch_async", queue, work);
  binding.dispatchAsync(queue, counted(queue, work));
}

/**
 * @param {object} queue
 * @param {() => void} work
 */
function dispatch_sync(queue, work) {
  requireCount(arguments, 2);
  requireWork("dispatch_sync", queue, work);
  if (queue === mainQueue() || unfinished.get(queue) > 0 || (queue === currentQueue() && !isGlobal(queue))) {
    throw new Error(
      `dispatch_sync would deadlock, as ${binding.queueLabel(queue)} needs this runtime or this thread. Use dispatch_async`,
    );
  }
  // The current queue waits too. Its own function may have returned, if this is a microtask.
  binding.dispatchSync(queue, counted(currentQueue(), counted(queue, work)));
}

/** @returns {number} The length of a nanosecond in a dispatch_time_t, which depends on the processor. */
function unitsPerNanosecond() {
  const SPAN = 1e17; // So long that the time between the two readings does not count.
  return (binding.dispatchTime(SPAN) - binding.dispatchTime(0)) / SPAN;
}

/**
 * @param {number} when
 * @param {number | bigint} nanoseconds
 * @returns {number}
 */
function dispatch_time(when, nanoseconds) {
  const start = Number(when) === DISPATCH_TIME_NOW ? binding.dispatchTime(0) : Number(when);
  const time = start + Number(nanoseconds) * unitsPerNanosecond();
  if (Number.isNaN(time)) throw new TypeError("dispatch_time expects a time and a number of nanoseconds");
  return start >= DISPATCH_TIME_FOREVER ? start : Math.min(Math.max(Math.round(time), 1), DISPATCH_TIME_FOREVER);
}

/**
 * It waits as a timer of the runtime, so it keeps the event loop running and ends with it.
 * @param {number} when
 * @param {object} queue
 * @param {() => void} work
 */
function dispatch_after(when, queue, work) {
  requireCount(arguments, 3);
  requireWork("dispatch_after", queue, work);
  if (typeof when !== "number" || Number.isNaN(when)) throw new TypeError("dispatch_after expects a dispatch_time");
  if (when >= DISPATCH_TIME_FOREVER) return;
  const milliseconds = Math.ceil((when - binding.dispatchTime(0)) / unitsPerNanosecond() / NSEC_PER_MSEC);
  if (milliseconds <= 0) {
    dispatch_async(queue, work);
  } else {
    binding.setTimeout(dispatch_after, Math.min(milliseconds, LONGEST_TIMER), when, queue, work);
  }
}

/**
 * @param {object} queue
 * @returns {string}
 */
function dispatch_queue_get_label(queue) {
  if (queue !== null && !binding.isQueue(queue)) throw new TypeError("dispatch_queue_get_label expects a queue");
  return binding.queueLabel(queue ?? currentQueue());
}

/** @returns {object} */
function dispatch_group_create() {
  const group = {};
  groups.set(group, { entered: 0, waiting: [] });
  return group;
}

/**
 * @param {object} group
 * @returns {{entered: number, waiting: (() => void)[]}}
 */
function stateOf(group) {
  if (!groups.has(group)) throw new TypeError("Expected a result of dispatch_group_create");
  return groups.get(group);
}

/** @param {object} group */
function dispatch_group_enter(group) {
  stateOf(group).entered += 1;
}

/** @param {object} group */
function dispatch_group_leave(group) {
  const state = stateOf(group);
  if (state.entered === 0) throw new Error("dispatch_group_leave has no dispatch_group_enter to match");
  state.entered -= 1;
  if (state.entered === 0) for (const notify of state.waiting.splice(0)) notify();
}

/**
 * @param {object} group
 * @param {object} queue
 * @param {() => void} work
 */
function dispatch_group_async(group, queue, work) {
  requireWork("dispatch_group_async", queue, work);
  dispatch_group_enter(group);
  dispatch_async(queue, () => {
    try {
      work();
    } finally {
      dispatch_group_leave(group);
    }
  });
}

/**
 * @param {object} group
 * @param {object} queue
 * @param {() => void} work
 */
function dispatch_group_notify(group, queue, work) {
  requireWork("dispatch_group_notify", queue, work);
  dispatch_group_enter(group);
  stateOf(group).waiting.push(() => dispatch_async(queue, work));
  dispatch_group_leave(group);
}

binding.expose({
  dispatch_async,
  dispatch_sync,
  // On a serial queue and on a global one, a barrier is a function like any other.
  dispatch_barrier_async: dispatch_async,
  dispatch_barrier_sync: dispatch_sync,
  dispatch_time,
  dispatch_after,
  dispatch_queue_get_label,
  dispatch_group_create,
  dispatch_group_enter,
  dispatch_group_leave,
  dispatch_group_async,
  dispatch_group_notify,
  DISPATCH_TIME_NOW,
  DISPATCH_TIME_FOREVER,
  DISPATCH_QUEUE_SERIAL: null,
  DISPATCH_QUEUE_PRIORITY_HIGH: 2,
  DISPATCH_QUEUE_PRIORITY_DEFAULT: 0,
  DISPATCH_QUEUE_PRIORITY_LOW: -2,
  DISPATCH_QUEUE_PRIORITY_BACKGROUND: -32768,
  NSEC_PER_SEC,
  NSEC_PER_MSEC,
  NSEC_PER_USEC: 1e3,
  qos_class_t: Object.freeze({
    QOS_CLASS_USER_INTERACTIVE: 0x21,
    QOS_CLASS_USER_INITIATED: 0x19,
    QOS_CLASS_DEFAULT: 0x15,
    QOS_CLASS_UTILITY: 0x11,
    QOS_CLASS_BACKGROUND: 0x09,
    QOS_CLASS_UNSPECIFIED: 0,
  }),
});
