// Foundation's collections, and an NSArray's indices.
"use strict";

const { alike, mistyped, range, refused, same, sizeOf } = require("./support/checks.js");

/** @param {number} n */
function checkIndices(n) {
  const size = sizeOf(n);
  const array = NSMutableArray.new();
  for (let i = 0; i < size; i++) array[i] = i;
  same(array.count, size);
  alike([...array], range(size));
  alike([array[size - 1], array[size], array[2 ** 32 - 2]], [size - 1, undefined, undefined]);

  const member = NSObject.new();
  array[size - 1] = member;
  alike([array.count, array.lastObject, member.retainCount()], [size, member, 2]);
  array[size - 1] = undefined;
  alike([array[size - 1], member.retainCount()], [null, 1]);
  same(refused(() => Reflect.set(array, size + 1, n)).name, NSRangeException);
  mistyped(() => Reflect.set(array, 0, Symbol()));
  mistyped(() => Reflect.set(NSArray.arrayWithObject(n), 1, n), /NSMutableArray/);
  alike([array.count, Object.keys(array)], [size, []]);

  // An iterator has the elements of the moment when it was made.
  const iterator = array[Symbol.iterator]();
  array.removeAllObjects();
  alike([[...iterator].length, [...array]], [size, []]);
  same(NSObject.prototype[Symbol.iterator], undefined);
  same(NSArray.prototype[0], undefined);
}

/** @param {number} n */
exports.run = (n) => {
  const nested = { n };
  const array = NSArray.arrayWithArray([n, "text", nested, null]);
  same(array.count, 4);
  same([...array][2], nested);
  same(array[0], n);
  same(array[3], null);
  same(array[4], undefined);
  for (const source of [{ key: n, other: 1 }, new Map(Object.entries({ key: n, other: 1 }))]) {
    const dictionary = NSDictionary.dictionaryWithDictionary(source);
    same(dictionary.count, 2);
    same(dictionary.objectForKey("key"), n);
  }
  const bytes = Int32Array.of(0, n);
  for (const source of [bytes, bytes.buffer, new DataView(bytes.buffer)]) {
    same(new Int32Array(interop.bufferFromData(NSData.dataWithData(source)))[1], n);
  }
  const table = NSHashTable.weakObjectsHashTable();
  const member = NSObject.new();
  table.addObject(member);
  same(table.containsObject(member), true);
  same(table.allObjects[0], member);
  __releaseNativeCounterpart(member);
  checkIndices(n);
};
