/* global binding */
"use strict";

const enqueue = queueMicrotask;

/**
 * For each type of event, its listeners and whether each is to be called only once.
 * @type {Map<string, Map<Function, boolean>>}
 */
const listeners = new Map();

/**
 * @param {string} type
 * @param {Function} listener
 * @param {{once?: boolean}} [options]
 */
function addEventListener(type, listener, options) {
  if (typeof listener !== "function") throw new TypeError("A listener must be a function");
  if (!listeners.has(type)) listeners.set(type, new Map());
  const ofType = listeners.get(type);
  if (!ofType.has(listener)) ofType.set(listener, Boolean(options?.once));
}

/**
 * @param {string} type
 * @param {Function} listener
 */
function removeEventListener(type, listener) {
  listeners.get(type)?.delete(listener);
}

/**
 * Sends a cancelable event to the global's listeners.
 * @param {string} type
 * @param {object} fields
 * @returns {boolean} Whether none of them canceled it.
 */
function dispatch(type, fields) {
  const event = {
    type,
    target: globalThis,
    cancelable: true,
    defaultPrevented: false,
    preventDefault() {
      event.defaultPrevented = true;
    },
    ...fields,
  };
  const ofType = listeners.get(type) ?? new Map();
  for (const [listener, once] of [...ofType]) {
    if (!ofType.has(listener)) continue;
    if (once) ofType.delete(listener);
    try {
      listener.call(globalThis, event);
    } catch (error) {
      binding.reportError(error);
    }
  }
  return !event.defaultPrevented;
}

binding.setHook("reportReleasedAccess", (error, operation) => {
  enqueue(() => {
    if (dispatch("releasednativeaccess", { error, operation })) binding.warn(error);
  });
});

binding.dispatch = dispatch;
binding.expose({ addEventListener, removeEventListener });
