/* global binding */
"use strict";

/**
 * A key without `set` is read-only.
 * @type {Map<string, {get: () => unknown, set?: (value: unknown) => void}>}
 */
const keys = new Map(
  Object.entries({
    releasedObjectPolicy: {
      get: () => (binding.throwsOnReleased() ? "throw" : "report"),
      set(value) {
        if (value !== "report" && value !== "throw") {
          throw new TypeError("'releasedObjectPolicy' must be 'report' or 'throw'");
        }
        binding.throwsOnReleased(value === "throw");
      },
    },
    wrapperLifetimeWarnings: {
      get: () => binding.warnings(),
      set(value) {
        if (typeof value !== "boolean") {
          throw new TypeError("'wrapperLifetimeWarnings' must be a boolean");
        }
        binding.warnings(value);
      },
    },
    wrapperLifetimeMode: { get: () => binding.mode },
    wrapperLifetimeScope: { get: () => binding.scope },
  }),
);

/** @param {string} key */
function entryFor(key) {
  if (!keys.has(key)) throw new TypeError(`Unknown runtime config key: '${key}'`);
  return keys.get(key);
}

/**
 * @param {string} key
 * @returns {unknown}
 */
function getConfig(key) {
  if (typeof key !== "string") throw new TypeError("getConfig expects (key: string)");
  return entryFor(key).get();
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function setConfig(key, value) {
  if (typeof key !== "string" || arguments.length < 2) {
    throw new TypeError("setConfig expects (key: string, value)");
  }
  const { set } = entryFor(key);
  if (!set) throw new TypeError(`'${key}' is read-only; set "wrapperLifetime" in the app config`);
  if (binding.isWorker) {
    throw new TypeError(`'${key}' is process-wide and can only be set from the main isolate`);
  }
  set(value);
}

const { counterNames, readCounters } = binding;
const zeroes = Object.fromEntries(counterNames.map((name) => [name, 0]));

/** @returns {Record<string, number>} */
function getWrapperLifetimeStats() {
  const counts = readCounters();
  const stats = { ...zeroes };
  for (let i = 0; i < counts.length; ++i) stats[counterNames[i]] = counts[i];
  return stats;
}

binding.runtimeModule = Object.freeze({
  getConfig,
  setConfig,
  getWrapperLifetimeStats,
});
