// The reference of `call-vs-koffi` and `call-with-arguments`. Prints the seconds that so many calls take.
import assert from "node:assert/strict";

import koffi from "koffi";

const [row, runtimePath, classesPath, calls, engine] = process.argv.slice(2);
assert.equal(process.versions.v8, engine);

const runtime = koffi.load(runtimePath);
globalThis.classes = koffi.load(classesPath); // It would be unloaded with its last reference.
const lookUpClass = runtime.func("void* objc_lookUpClass(const char*)");
const registerName = runtime.func("void* sel_registerName(const char*)");
const implementationOf = runtime.func("void* class_getMethodImplementation(void*, void*)");

/** @type {(receiver: unknown, name: string, result: string, ...parameters: string[]) => Function} */
function method(receiver, name, result, ...parameters) {
  const address = implementationOf(koffi.decode(receiver, "void*"), registerName(name));
  return koffi.decode(address, koffi.proto(name.replaceAll(":", ""), result, ["void*", "void*", ...parameters]));
}

/** @returns {(count: number) => number} The sum of so many results. */
function withoutArguments() {
  const NSNumber = lookUpClass("NSNumber");
  const blank = method(NSNumber, "alloc", "void*")(NSNumber, registerName("alloc"));
  const number = method(blank, "initWithInt:", "void*", "int")(blank, registerName("initWithInt:"), 7);
  const longValue = method(number, "longValue", "long");
  const selector = registerName("longValue");
  return (count) => {
    let sum = 0;
    for (let i = 0; i < count; ++i) sum += longValue(number, selector);
    return sum;
  };
}

/** @returns {(count: number) => number} The sum of so many results. */
function withArguments() {
  const BenchCallee = lookUpClass("BenchCallee");
  const callee = method(BenchCallee, "new", "void*")(BenchCallee, registerName("new"));
  const ifSameTwice = method(callee, "ifSame:twice:", "double", "void*", "double");
  const selector = registerName("ifSame:twice:");
  return (count) => {
    let sum = 0;
    for (let i = 0; i < count; ++i) sum += ifSameTwice(callee, selector, callee, 3.5);
    return sum;
  };
}

const sumOf = row === "call-vs-koffi" ? withoutArguments() : withArguments();

/** @param {number} count */
function call(count) {
  assert.equal(sumOf(count), 7 * count);
}

for (let i = 0; i < 3; ++i) call(100_000);
const start = performance.now();
call(Number(calls));
console.log((performance.now() - start) / 1000);
