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

/**
 * What TypeScript's output calls. A native subclass is registered when `child` is first used, by
 * which time its members are in place.
 * @param {Function} child
 * @param {Function | null} base
 */
function __extends(child, base) {
  if (typeof child !== "function" || (typeof base !== "function" && base !== null)) {
    throw new TypeError("__extends expects two constructors");
  }
  if (base !== null) Object.setPrototypeOf(child, base);
  child.prototype = Object.create(base === null ? null : base.prototype, {
    constructor: { value: child, writable: true, configurable: true },
  });
}

// V8's own `gc` cannot be redefined, but it can be assigned.
globalThis.gc = globalThis.__collect;

binding.expose({
  global: globalThis,
  console: { log: logger(0), info: logger(0), debug: logger(0), warn: logger(1), error: logger(2) },
  __extends,
  qos_class_t: Object.freeze({
    QOS_CLASS_USER_INTERACTIVE: 0x21,
    QOS_CLASS_USER_INITIATED: 0x19,
    QOS_CLASS_DEFAULT: 0x15,
    QOS_CLASS_UTILITY: 0x11,
    QOS_CLASS_BACKGROUND: 0x09,
    QOS_CLASS_UNSPECIFIED: 0,
  }),
});

Object.setPrototypeOf(globalThis, binding.nativeNames);
