// Pointers, References and the memory behind them. `holders` checks how long that lasts.
"use strict";

const { alike, mistyped, property, range, refused, same, sizeOf } = require("./support/checks.js");
const { addressOf, bytesAt, native, objectAt } = require("./support/native.js");

const { Pointer, Reference, types } = interop;

/** For each of `interop.types`, its size, and a value that only such a type holds. */
const samples = {
  bool: [1, true],
  int8: [1, -128],
  uint8: [1, 255],
  int16: [2, -32768],
  uint16: [2, 65535],
  unichar: [2, 65535],
  int32: [4, -(2 ** 31)],
  uint32: [4, 2 ** 32 - 1],
  int64: [8, -(2 ** 63)],
  uint64: [8, 2 ** 63 + 2048],
  float: [4, 0.5],
  double: [8, 0.1],
  id: [8, 0.25],
  protocol: [8, NSCopying],
  class: [8, NSArray],
  UTF8CString: [8, "é"],
  selector: [8, "count"],
  pointer: [8, null],
};

/** @param {number} n */
function checkReferences(n) {
  for (const [name, [bytes, value]] of Object.entries(samples)) {
    const cells = new Reference(types[name], interop.alloc(3 * bytes - 1));
    cells[1] = value;
    alike([interop.sizeof(types[name]), cells[1], new Reference(types[name], value).value], [bytes, value, value], name);
    alike(
      [...new Uint8Array(bytesAt(cells, bytes))],
      range(bytes, () => 0),
      name,
    );
    refused(() => cells[2], /no element 2/, RangeError);
    refused(() => Reflect.set(cells, 2, value), /no element 2/, RangeError);
  }
  const size = sizeOf(n);
  const memory = interop.alloc(4 * size);
  const numbers = new Reference(types.int32, memory);
  for (let i = 0; i < size; i++) numbers[i] = n ^ i;
  alike(
    [...new Int32Array(bytesAt(memory, 4 * size))],
    range(size, (i) => n ^ i),
  );
  same(new Reference(types.int32, memory.add(4 * size - 2).subtract(2))[0], n ^ (size - 1));
  alike([interop.handleof(numbers), native("^i^v", "identity")(memory)[size - 1]], [memory, n ^ (size - 1)]);
  same(new Reference(types.int32).value, 0);
  mistyped(() => new Reference(types.int32, "text"));
  for (const type of [types.void, n]) mistyped(() => new Reference(type, n), /type of what/);

  // The value is converted before the memory is looked at.
  const doomed = interop.alloc(16);
  const freeing = Object.defineProperty({}, "x", { get: () => interop.free(doomed) });
  mistyped(() => (new Reference(CGPoint, doomed).value = freeing), /points to nothing/);

  for (const loose of [new Reference(n), new Reference(types.id, n), new Reference(NSObject, n)]) {
    loose[0] = `${loose.value}`;
    refused(() => loose[1], /no element/, RangeError);
    refused(() => Reflect.set(loose, 1, n), /no element/, RangeError);
    same(loose.value, `${n}`);
    mistyped(() => interop.handleof(loose));
  }
  mistyped(() => Reflect.get(Reference.prototype, "value", memory), /Expected a Reference/);
  const isFolder = new Reference();
  alike([NSFileManager.defaultManager.fileExistsAtPathIsDirectory(__dirname, isFolder), isFolder.value], [true, true]);
}

/** @param {number} n */
function checkPointers(n) {
  const address = 16 * (n >>> 0) + 16;
  const pointer = new Pointer(address);
  alike([new Pointer(address), pointer.add(n).subtract(n), native("^vQ", "identity")(address)], [pointer, pointer, pointer]);
  alike([pointer.add(n).toNumber(), new Pointer().toNumber(), new Pointer(-1).toNumber()], [address + n, 0, -1]);
  alike([`${pointer}`, pointer instanceof Pointer, pointer[0]], [`<Pointer: 0x${address.toString(16)}>`, true, undefined]);
  alike(
    [Pointer.name, Reference.name, interop.sizeof(pointer), interop.sizeof(NSObject), interop.sizeof(types.void)],
    ["Pointer", "Reference", 8, 8, 0],
  );
  for (const misuse of [() => new Pointer("1"), () => pointer.add("1"), () => interop.alloc("1")])
    mistyped(misuse, /Expected a number/);
  for (const name of ["add", "toNumber", "toString"]) mistyped(() => pointer[name].call({}, 1), /Expected a Pointer/);
  mistyped(() => interop.adopt({}), /Expected a Pointer/);
  mistyped(() => new NSObject(new Pointer()), /null/);
  refused(() => interop.alloc(2 ** 30 + 1), /takes 0 to/, RangeError);

  const memory = interop.alloc(0);
  same(memory.toNumber() > 0, true);
  for (let i = 0; i < 2; i++) interop.free(memory);
  same(memory.toNumber(), 0);
  const buffer = new ArrayBuffer(8);
  same(addressOf(new Uint8Array(buffer, 3)) - addressOf(buffer), 3);
  alike([null, undefined].map(interop.handleof), [null, null]);
  alike(
    [NSArray, NSCopying].map((value) => objectAt(addressOf(value))),
    [NSArray, NSCopying],
  );
  const text = NSMutableString.new();
  alike([new NSObject(interop.handleof(text)), text.retainCount()], [text, 1]);
}

/** @param {number} n */
exports.run = (n) => {
  const { int32, double, id } = interop.types;
  const memory = interop.alloc(interop.sizeof(int32) * 2);
  const number = new interop.Reference(int32, memory.add(4));
  same(number.value, 0);
  number.value = n;
  same(new Int32Array(interop.bufferFromData(NSData.dataWithBytesLength(memory, 8)))[1], n);
  same(memory.add(4).subtract(4).toNumber(), memory.toNumber());
  interop.free(memory);
  same(new interop.Reference(double, interop.adopt(interop.alloc(8))).value, 0);
  same(new interop.Pointer(n >>> 0).toNumber(), n >>> 0);
  const scanned = new interop.Reference(int32, 0);
  NSScanner.scannerWithString(`${n}`).scanInt(scanned);
  same(scanned.value, n);
  same(`${NSString.stringWithCharactersLength(new interop.Reference(65 + (n & 7)), 1)}`, "ABCDEFGH"[n & 7]);
  same(property(NSValue.valueWithPointer(dispatch_get_main_queue()), "pointerValue").toNumber() > 0, true);
  const bytes = new Int32Array(1);
  NSData.dataWithData(Int32Array.of(n)).getBytesLength(bytes, 4);
  same(bytes[0], n);
  const object = NSObject.new();
  same(new NSObject(interop.handleof(object)), object);
  same(new interop.Reference(id, object).value, object);
  checkReferences(n);
  checkPointers(n);
};
