// Specs make objects inside these functions and keep only serial numbers, since any variable of a
// running or suspended function may keep a wrapper alive.

const runtime = require("ns:runtime");

const mode = runtime.getConfig("wrapperLifetimeMode");
const scope = runtime.getConfig("wrapperLifetimeScope");

const Extended = BFTracked.extend({}, { name: "BFExtended" });
const backgroundQueue = dispatch_queue_create("specs", null);

/** The classes whose instances the mode looks after, and the others, as [label, class]. */
const kinds = Object.entries({ extended: Extended, plain: BFTracked });
const inScope = kinds.slice(0, scope === "all" ? 2 : 1);
const outOfScope = kinds.slice(inScope.length);

/** @returns {Promise<void>} Resolves in a later task, after those already posted. */
function turn() {
  return new Promise((resolve) => setTimeout(resolve, 0));
}

/** Collects until chains of a few objects, and the callbacks about them, have had their turn. */
async function settle() {
  for (let round = 0; round < 4; round++) {
    await turn();
    gc();
  }
  await turn();
}

/**
 * Runs `work` as one job on a background queue, so nothing on the main thread interrupts it.
 * @template T
 * @param {() => T} work
 * @returns {Promise<T>} Settles on the main thread.
 */
function inBackground(work) {
  return new Promise((resolve, reject) => {
    dispatch_async(backgroundQueue, () => {
      try {
        const result = work();
        dispatch_async(dispatch_get_main_queue(), () => resolve(result));
      } catch (error) {
        dispatch_async(dispatch_get_main_queue(), () => reject(error));
      }
    });
  });
}

/**
 * Makes an instance that only the bridge owns, and that JavaScript no longer holds.
 * @param {Function} Class BFTracked or a subclass.
 * @param {(object: object) => unknown} [prepare]
 * @returns {number} Its serial number.
 */
function abandoned(Class, prepare) {
  const object = Class.alloc().init();
  prepare?.(object);
  return object.serial;
}

/**
 * The same, but native code owns it too, until BFTracked.letGo().
 * @param {Function} Class
 * @param {(object: object) => unknown} [prepare]
 * @returns {number}
 */
function nativelyOwned(Class, prepare) {
  const serial = abandoned(Class, prepare);
  BFTracked.keep(serial);
  return serial;
}

/**
 * Looks at an object's wrapper without keeping it.
 * @template T
 * @param {number} serial
 * @param {(object: object) => T} look
 * @returns {T}
 */
function peek(serial, look) {
  return look(BFTracked.objectFor(serial));
}

/**
 * @param {number} serial
 * @returns {boolean}
 */
function isAlive(serial) {
  return BFTracked.fateOf(serial) === "alive";
}

/**
 * Gives up the ownership that nativelyOwned() took, and expects the object's end.
 * @param {number} serial
 */
async function expectDeathOnceLetGo(serial) {
  expect(isAlive(serial)).withContext("alive while native code owns it").toBe(true);
  BFTracked.letGo(serial);
  await settle();
  expect(isAlive(serial)).withContext("alive after native code let go").toBe(false);
}

/** @returns {() => Record<string, number>} Gives how far each counter has moved since this call. */
function watchStats() {
  const before = runtime.getWrapperLifetimeStats();
  return () => {
    const now = Object.entries(runtime.getWrapperLifetimeStats());
    return Object.fromEntries(now.map(([name, value]) => [name, value - before[name]]));
  };
}

/**
 * Runs `use` with a second runtime on this thread, and shuts that down afterwards.
 * @template T
 * @param {(other: object) => T} use
 * @returns {Promise<Awaited<T>>}
 */
async function withRuntime(use) {
  const other = BFRuntime.alloc().initWithModeScope(mode, scope);
  try {
    return await use(other);
  } finally {
    other.shutDown();
  }
}

module.exports = {
  Extended,
  abandoned,
  backgroundQueue,
  expectDeathOnceLetGo,
  inBackground,
  inScope,
  isAlive,
  kinds,
  mode,
  nativelyOwned,
  outOfScope,
  peek,
  scope,
  settle,
  turn,
  watchStats,
  withRuntime,
};
