/* global binding */
"use strict";

/**
 * Takes a method now, so that a script which replaces it later never sees a key.
 * @param {Function} method
 * @returns {Function} It takes the receiver first.
 */
function detach(method) {
  return Function.prototype.call.bind(method);
}

/**
 * A canary wrapper dies with its references while its object may live on. These subclasses use the
 * object's key in its place, which lasts exactly as long as the object.
 */
function keyByLifetime() {
  const { makeKey, wrapperOfKey } = binding;
  const keyName = binding.privateNames.key;
  /** @type {(value: any) => unknown} */
  const findKey = (value) => value?.[keyName] ?? value;
  const builtin = {
    WeakMap: globalThis.WeakMap,
    WeakSet: globalThis.WeakSet,
    WeakRef: globalThis.WeakRef,
    FinalizationRegistry: globalThis.FinalizationRegistry,
  };

  /**
   * @param {Function} base
   * @returns {Record<string, Function>}
   */
  function methodsOf(base) {
    const names = Object.getOwnPropertyNames(base.prototype);
    return Object.fromEntries(names.map((name) => [name, detach(base.prototype[name])]));
  }
  const map = methodsOf(builtin.WeakMap);
  const set = methodsOf(builtin.WeakSet);
  const { deref } = methodsOf(builtin.WeakRef);
  const { register, unregister } = methodsOf(builtin.FinalizationRegistry);

  class WeakMap extends builtin.WeakMap {
    get(key) {
      return map.get(this, findKey(key));
    }
    has(key) {
      return map.has(this, findKey(key));
    }
    set(key, value) {
      return map.set(this, makeKey(key), value);
    }
    delete(key) {
      return map.delete(this, findKey(key));
    }
    getOrInsert(key, value) {
      return map.getOrInsert(this, makeKey(key), value);
    }
    getOrInsertComputed(key, compute) {
      const withKey = typeof compute === "function" ? () => compute(key) : compute;
      return map.getOrInsertComputed(this, makeKey(key), withKey);
    }
  }
  for (const name of ["getOrInsert", "getOrInsertComputed"]) {
    if (!(name in map)) delete WeakMap.prototype[name];
  }

  class WeakSet extends builtin.WeakSet {
    has(value) {
      return set.has(this, findKey(value));
    }
    add(value) {
      return set.add(this, makeKey(value));
    }
    delete(value) {
      return set.delete(this, findKey(value));
    }
  }

  class WeakRef extends builtin.WeakRef {
    /**
     * Weak, as the key must die with its object. It is not the inherited target, which the builtin
     * `deref` would hand to any script.
     */
    #key;

    constructor(target) {
      super(target);
      const key = makeKey(target);
      if (key !== target) this.#key = new builtin.WeakRef(key);
    }

    deref() {
      if (!(#key in this) || this.#key === undefined) return deref(this);
      const key = deref(this.#key);
      const wrapper = key && wrapperOfKey(key);
      // A builtin WeakRef is the only way to keep something until the job ends.
      return wrapper && deref(new builtin.WeakRef(wrapper));
    }
  }

  class FinalizationRegistry extends builtin.FinalizationRegistry {
    register(target, held, token) {
      // The builtin refuses a target that is its own held value.
      if (target === held) return register(this, target, held);
      return register(this, makeKey(target), held, makeKey(token));
    }
    unregister(token) {
      return unregister(this, findKey(token));
    }
  }

  binding.expose({ WeakMap, WeakSet, WeakRef, FinalizationRegistry });
}

if (binding.mode === "canary") keyByLifetime();

let warnedOfClear = false;

function clear() {
  if (!warnedOfClear) binding.warn("WeakRef.prototype.clear() does nothing: drop the WeakRef.");
  warnedOfClear = true;
}

Object.defineProperties(WeakRef.prototype, {
  get: { value: WeakRef.prototype.deref, writable: true, configurable: true },
  clear: { value: clear, writable: true, configurable: true },
});
