/* global binding */
"use strict";

// A promise that is constructed on the runtime's thread settles there. Its reactions are microtasks
// of the job that settles it, so a `resolve` or `reject` on another thread only posts a task.

const { apply, construct } = Reflect;

/** @typedef {(value: unknown) => void} Settle */

/** @type {Record<number, () => void>} By the order of their tasks. */
const settlements = { __proto__: null };
let posted = 0;
let settled = 0;

binding.setHook("settleNext", () => {
  const settle = settlements[settled];
  delete settlements[settled++];
  settle();
});

/**
 * Gives `use` a pair of functions that act as V8's `resolve` and `reject` do, but on the runtime's thread.
 * @param {{promise?: Promise<unknown>}} made
 * @param {(resolve: Settle, reject: Settle) => void} use
 * @returns {(resolve: Settle, reject: Settle) => void}
 */
function keptHome(made, use) {
  return (resolve, reject) => {
    let isDecided = false;
    /** @type {(settle: Settle) => Settle} */
    const atHome = (settle) => (value) => {
      if (isDecided) return;
      isDecided = true;
      if (binding.isOnItsThread()) {
        settle(value);
      } else {
        settlements[posted++] = () => settle(value);
        binding.postSettlement();
      }
    };
    use(atHome((value) => follow(made, value, resolve, reject)), atHome(reject));
  };
}

/**
 * V8 would hand a thenable its own pair of functions, which any thread could then call.
 * @param {{promise?: Promise<unknown>}} made
 * @param {unknown} value
 * @param {Settle} resolve
 * @param {Settle} reject
 */
function follow(made, value, resolve, reject) {
  const isObject = typeof value === "function" || (typeof value === "object" && value !== null);
  let then;
  try {
    if (isObject && value !== made.promise) then = value.then;
  } catch (error) {
    reject(error);
  }
  const subscribe = (...settlers) => apply(then, value, settlers);
  resolve(typeof then === "function" ? { then: keptHome(made, subscribe) } : value);
}

const HomeBoundPromise = new Proxy(Promise, {
  __proto__: null,
  construct(target, values, newTarget) {
    const kind = newTarget === HomeBoundPromise ? target : newTarget;
    if (typeof values[0] !== "function" || !binding.isOnItsThread()) return construct(target, values, kind);
    const made = { promise: undefined };
    made.promise = construct(target, [keptHome(made, values[0])], kind);
    return made.promise;
  },
});

binding.setPromiseConstructor(Promise.prototype, HomeBoundPromise);
binding.expose({ Promise: HomeBoundPromise });
