/* global binding */
"use strict";

/** @type {Map<number, {callback: Function, values: unknown[], repeats: boolean}>} */
const timers = new Map();
let lastNumber = 0;

/**
 * @param {Function} callback
 * @param {unknown} delay In milliseconds. As on the web, it is taken modulo 2 ** 32.
 * @param {unknown[]} values
 * @param {boolean} repeats
 * @returns {number}
 */
function start(callback, delay, values, repeats) {
  if (typeof callback !== "function") throw new TypeError("A timer's callback must be a function");
  // An interval of no time would never let the loop go idle.
  const milliseconds = Math.max(delay | 0, repeats ? 1 : 0) | 0;
  const number = ++lastNumber;
  timers.set(number, { callback, values, repeats });
  binding.startTimer(number, milliseconds, repeats);
  return number;
}

/** @param {unknown} number */
function clear(number) {
  if (typeof number === "number" && timers.delete(number)) binding.cancelTimer(number);
}

binding.setHook("fireTimer", (number) => {
  const { callback, values, repeats } = timers.get(number);
  if (!repeats) timers.delete(number);
  Reflect.apply(callback, globalThis, values);
});

const functions = {
  setTimeout: (callback, delay, ...values) => start(callback, delay, values, false),
  setInterval: (callback, delay, ...values) => start(callback, delay, values, true),
  clearTimeout: clear,
  clearInterval: clear,
};
binding.setTimeout = functions.setTimeout;
for (const [name, value] of Object.entries(functions)) {
  binding.expose({ [name]: value, [`__ns__${name}`]: value });
}
