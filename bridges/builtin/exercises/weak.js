// Weak collections keep the language's rules, whatever the mode has made of them.
"use strict";

const { alike, mistyped, range, refused, same } = require("./support/checks.js");

let Keyed;

/** @type {(key: object, n: number) => void} */
function checkKey(key, n) {
  const [map, set] = [new WeakMap(), new WeakSet()];
  alike([map.has(key), map.get(key), map.delete(key), set.has(key), set.delete(key)], [false, undefined, false, false, false]);
  alike([map.set(key, n), set.add(key)], [map, set]);
  alike([map.has(key), map.get(key), set.has(key), map.has(Object.create(key))], [true, n, true, false]);
  alike([map.delete(key), map.has(key), set.delete(key), set.has(key)], [true, false, true, false]);
  same(new WeakRef(key).deref(), key);
  same("getOrInsert" in map, "getOrInsert" in Map.prototype);
  if (map.getOrInsert) {
    alike([map.getOrInsert(key, n), map.getOrInsert(key, 0.5), map.get(key), map.delete(key)], [n, n, n, true]);
    alike([map.getOrInsertComputed(key, (given) => given === key), map.get(key)], [true, true]);
    mistyped(() => map.getOrInsertComputed(key, n));
  }

  const registry = new FinalizationRegistry(() => {});
  mistyped(() => registry.register(key, key));
  registry.register({}, n, key);
  alike([registry.unregister(key), registry.unregister(key)], [true, false]);
}

/** @param {number} n */
exports.run = (n) => {
  const [key, other] = [NSObject.new(), NSObject.new()];
  same(new WeakMap([[key, n]]).get(key), n);
  same(new WeakSet([key]).has(other), false);
  same(new WeakSet([key]).has(new Proxy(key, {})), false);
  const reference = new WeakRef(key);
  reference.clear();
  same(reference.get(), key);
  key[Symbol.for("symbol")] = n;
  key[0] = n;
  Object.defineProperty(key, "computed", { get: () => n, configurable: true });
  same(key.computed, n);
  same(Reflect.ownKeys(key).length, 3);
  refused(() => new WeakRef(n));

  Keyed ??= NSObject.extend({});
  for (const each of [{}, NSObject.new(), Keyed.new(), new Proxy(Keyed.new(), {})]) checkKey(each, n);
  alike(
    [null, undefined, n].flatMap((each) => [new WeakMap().has(each), new WeakSet().delete(each)]),
    range(6, () => false),
  );
  mistyped(() => new WeakMap().set(n, n));
  mistyped(() => WeakRef.prototype.deref.call({}));
  for (const name of ["get", "clear"]) {
    alike(Object.getOwnPropertyDescriptor(WeakRef.prototype, name), { writable: true, enumerable: false, configurable: true });
  }
};
