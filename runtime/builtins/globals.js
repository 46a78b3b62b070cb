/* global binding */
"use strict";

/**
 * Defines globals the way the language's own are: writable, and hidden from enumeration.
 * @param {Record<string, unknown>} values
 */
binding.expose = function (values) {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
};

// Scripts may replace these.
const { apply, defineProperty } = Reflect;
const { bind } = Function.prototype;

binding.setHook("bind", (target, receiver) => {
  const bound = apply(bind, target, [receiver]);
  defineProperty(bound, "name", { __proto__: null, value: target.name });
  return bound;
});

/**
 * @param {unknown} value
 * @returns {string}
 */
function display(value) {
  try {
    if (value instanceof Error) return value.stack;
    const isData = Array.isArray(value) || value?.constructor === Object;
    return isData ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/**
 * @param {number} level A bridge::ConsoleLevel.
 * @returns {(...values: unknown[]) => void}
 */
function logger(level) {
  return (...values) => binding.log(level, values.map(display).join(" "));
}

binding.warn = logger(1);

// V8's own `gc` cannot be redefined, but it can be assigned.
globalThis.gc = globalThis.__collect;

binding.expose({
  global: globalThis,
  console: { log: logger(0), info: logger(0), debug: logger(0), warn: logger(1), error: logger(2) },
});

Object.setPrototypeOf(globalThis, binding.nativeNames);
