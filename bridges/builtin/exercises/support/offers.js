// `offer`: values of every kind, and the ways in which native code can get one. sinks.mm records what
// arrives, and fuzzers/model/offers.cc says what must.
"use strict";

/** @type {(n: number) => any} */
function memoryWith(n) {
  const pointer = interop.alloc(8);
  new interop.Reference(interop.types.int32, pointer).value = n;
  return pointer;
}

// Each call of one of these makes a value of its own.
/** @type {Record<string, (n: number, object: any) => unknown>} */
const fresh = {
  date: (n) => new Date(n),
  "invalid-date": () => new Date(NaN),
  "boxed-string": (n) => Object(`é${n}`),
  "boxed-number": (n) => Object(n),
  "boxed-boolean": (n) => Object(Boolean(n & 1)),
  array: (n) => [n, "s"],
  "typed-array": (n) => Int32Array.of(1, n, 0).subarray(1),
  buffer: (n) => Int32Array.of(n, 0).buffer,
  "data-view": (n) => new DataView(Int32Array.of(1, n, 0).buffer, 4),
  object: (n) => ({ key: n }),
  map: (n) => new Map([Object("boxed"), "s", BigInt(n), [n], new Date(n), undefined].map((key, i) => [key, i + 1])),
  function: (n) => (argument) => n ^ argument,
  placeholder: () => FuzzObject.alloc(),
  struct: (n) => CGPointMake(n, 1),
  "other-struct": (n) => NSMakeRange(n >>> 0, 1),
  fields: (n) => ({ x: n }),
  "bad-fields": (n) => ({ x: n, y: "s" }),
  "throwing-fields": (n) => ({
    x: n,
    get y() {
      throw new Error("a getter threw");
    },
  }),
  pointer: memoryWith,
  reference: (n) => new interop.Reference(interop.types.int32, memoryWith(n)),
  "loose-reference": (n) => new interop.Reference(n),
};

/** @type {Record<string, (n: number, object: any) => unknown>} */
const makers = {
  ...fresh,
  integer: (n) => n,
  negative: (n) => -1 - n,
  fraction: (n) => n + 0.5,
  wide: (n) => n * 1e9 + 40200,
  huge: (n) => n * 2 ** 62,
  "negative-huge": (n) => (-1 - n) * 2 ** 62,
  nan: () => NaN,
  infinity: () => Infinity,
  boolean: (n) => Boolean(n & 1),
  bigint: (n) => BigInt(n) - 5n,
  "huge-bigint": (n) => BigInt(n & 3) << 63n,
  undefined: () => undefined,
  null: () => null,
  string: (n) => `é${n}`,
  symbol: () => Symbol(),
  class: () => FuzzObject,
  protocol: () => NSCopying,
  wrapper: (_, object) => object,
  proxy: (_, object) => new Proxy(object, {}),
  handle: (_, object) => interop.handleof(object),
  queue: () => dispatch_get_main_queue(),
  type: () => interop.types.int32,
};

// Reflect.set() writes as code outside strict mode does, where a refusal can go unnoticed.
/** @type {Record<string, (type: number, value: unknown, object: any, n: number) => void>} */
const ways = {
  function: (type, value, object) => globalThis[`fuzzTake${type}`](object, [], () => 0, value),
  method: (type, value, object) => FuzzSink[`take${type}`](object, value),
  setter: (type, value) => Reflect.set(FuzzSink, `slot${type}`, value),
  initializer: (type, value) => FuzzSink.alloc()[`initWithValue${type}`](value),
  echo: (type, value) => globalThis[`fuzzEcho${type}`](globalThis[`fuzzEcho${type}`](value)),
  result: (type, value) => globalThis[`fuzzAsk${type}`](() => value),
  reference(type, value) {
    try {
      Reflect.set(globalThis[`fuzzCells${type}`](), 1, value);
    } finally {
      globalThis[`fuzzRecordCells${type}`]();
    }
  },
  element(type, value, object, n) {
    const array = (n % 2 === 0 ? NSMutableArray : NSArray).arrayWithObject("before");
    try {
      Reflect.set(array, 0, value);
    } finally {
      fuzzRecordFirst(array);
      __releaseNativeCounterpart(array);
    }
  },
  placeholder: (type, value) => Reflect.set(FuzzSink.alloc(), `slot${type}`, value),
  "read-only": (type, value) => Reflect.set(FuzzSink, `fixed${type}`, value),
};

const mark = Symbol();

/**
 * @param {any} object What the line calls X.
 * @param {string} kind
 * @param {number} type An OfferType.
 * @param {string} way
 * @param {number} n
 * @returns {boolean} Whether the value shares its properties with another.
 */
module.exports = function offer(object, kind, type, way, n) {
  const value = makers[kind](n, object);
  if (kind in fresh) value[mark] = true;
  if (kind in fresh && mark in makers[kind](n)) return true;
  ways[way](type, value, object, n);
  // This also keeps its memory until native code has read that.
  return kind in fresh && !value[mark];
};
