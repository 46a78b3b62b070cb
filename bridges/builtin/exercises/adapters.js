// What native code sees of an Array, an object, a Map or a buffer, message by message.
"use strict";

const { alike, echo, mistyped, raise, range, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { addressOf, bytesAt, native, send } = require("./support/native.js");

/** @type {(value: unknown) => number} */
const countOf = (value) => send("Q@:", value, "count");
/** @type {(value: unknown, key: unknown) => any} */
const lookUp = (value, key) => send("@@:@", value, "objectForKey:", key);
/** @type {(value: unknown, selector: string) => any[]} */
const enumerated = (value, selector) => [...send("@@:", value, selector).allObjects];
/** @type {(value: unknown) => string} */
const kindOf = (value) =>
  [NSArray, NSDictionary, NSData]
    .filter((Class) => send("B@:#", value, "isKindOfClass:", Class))
    .map(({ name }) => name)
    .join();

/** @param {number} n */
function checkArrays(n) {
  const size = sizeOf(n);
  const elementOf = (value, index) => send("@@:Q", value, "objectAtIndex:", index);
  const list = range(size);
  for (const value of [list, new Proxy(new Proxy(list, {}), {})]) {
    alike([kindOf(value), countOf(value), elementOf(value, size - 1)], ["NSArray", size, size - 1]);
    same(echo(value), value);
    for (const index of [size, 2 ** 32]) same(refused(() => elementOf(value, index)).name, NSRangeException);
  }
  alike([...NSArray.arrayWithArray(list)], list);
  same(native("Q@", "enumerate")(list), size);
  same(native("Q@", "enumerate")(Object.assign([null, undefined], { length: 3 })), 3);
  alike([...NSArray.arrayWithArray(Float64Array.of(0, n, 0.5).subarray(1))], [n, 0.5]);

  const failure = new Error(`a getter of ${n}`);
  same(
    thrownBy(() => elementOf(Object.defineProperty([], 0, { get: () => raise(failure) }), 0)),
    failure,
  );
  same(
    thrownBy(() => countOf(new Proxy([], { get: () => raise(failure) }))),
    failure,
  );
  mistyped(() => elementOf([Symbol()], 0));

  // The adapter is live, and its caller's pool keeps an element.
  const live = [n];
  const holder = NSArray.arrayWithObject(live);
  live.push([{ key: n }]);
  same(holder.isEqualToArray([[n, [{ key: n }]]]), true);
  const member = NSObject.new();
  same(send("Q@:Q", [member], "objectAtIndex:", 0), addressOf(member));
  same(member.retainCount(), 2);
}

/** @param {number} n */
function checkDictionaries(n) {
  const size = sizeOf(n, 513);
  const entries = range(size, (i) => [`key${i}`, i]);
  const keys = entries.map(([key]) => key);
  const object = Object.assign(Object.create({ inherited: n }), Object.fromEntries(entries), { [Symbol()]: n });
  for (const value of [Object.defineProperty(object, "hidden", { value: n }), new Map(entries)]) {
    alike([kindOf(value), countOf(value), native("Q@", "enumerate")(value)], ["NSDictionary", size, size]);
    alike([...send("@@:", value, "allKeys")], keys);
    alike(enumerated(value, "keyEnumerator"), keys);
    alike(enumerated(value, "objectEnumerator"), range(size));
    alike(
      [keys.at(-1), "inherited", "toString", null, n].map((key) => lookUp(value, key)),
      [size - 1, null, null, null, null],
    );
    same(echo(value), value);
  }
  alike([...send("@@:", { 7: n }, "allKeys")], ["7"]);
  same(send("Q@:@", { key: null }, "objectForKey:", "key"), send("Q@:", NSNull, "null"));
  same(send("Q@:@", new Map([[null, n]]), "objectForKey:", null), 0);
  same(native("Q@", "enumerate")({}), 0);

  const member = NSObject.new();
  const makeKeys = () => [
    "text",
    0.5,
    new Date(n),
    2n ** 40n,
    Object("boxed"),
    [n],
    NSString.alloc().initWithString("wrapped"),
    member,
    true,
  ];
  const map = new Map([[Symbol(), -1], ...makeKeys().map((key, index) => [key, index])]);
  alike(
    makeKeys().map((key) => lookUp(map, key)),
    range(9),
  );
  same(lookUp(map, new Date(n + 1)), null);
}

/** @param {number} n */
function checkData(n) {
  const size = sizeOf(n);
  const content = range(size + 3, (i) => (i + n) & 255);
  const bytes = Uint8Array.from(content);
  const shared = new Uint8Array(new SharedArrayBuffer(content.length));
  shared.set(bytes);
  const windows = [
    [bytes.buffer, 0],
    [shared.buffer, 0],
    [bytes.subarray(3), 3],
    [shared.subarray(1), 1],
    [new DataView(bytes.buffer, 2), 2],
  ];
  for (const [value, offset] of windows) {
    alike([kindOf(value), send("Q@:", value, "length")], ["NSData", content.length - offset]);
    alike([...new Uint8Array(bytesAt(send("^v@:", value, "bytes"), content.length - offset))], content.slice(offset));
    same(echo(value), value);
  }
  same(send("Q@:", new Uint16Array(bytes.buffer, 2, 1), "length"), 2);
  same(send("Q@:", new ArrayBuffer(0), "length"), 0);
  same(interop.bufferFromData(NSData.new()).byteLength, 0);

  const data = NSMutableData.dataWithData(bytes);
  const view = new Uint8Array(interop.bufferFromData(data));
  view[size] = ~content[size];
  alike([view.length, new Uint8Array(bytesAt(data.bytes, size + 1))[size]], [content.length, ~content[size] & 255]);
}

/** @param {number} n */
exports.run = (n) => {
  checkArrays(n);
  checkDictionaries(n);
  checkData(n);
};
