// The reference of `call-vs-koffi`. Prints the seconds that so many calls of -[NSNumber longValue] take.
import assert from "node:assert/strict";

import koffi from "koffi";

const [runtimePath, foundationPath, calls, engine] = process.argv.slice(2);
assert.equal(process.versions.v8, engine);

const runtime = koffi.load(runtimePath);
globalThis.foundation = koffi.load(foundationPath); // It would be unloaded with its last reference.
const lookUpClass = runtime.func("void* objc_lookUpClass(const char*)");
const registerName = runtime.func("void* sel_registerName(const char*)");
const implementationOf = runtime.func("void* class_getMethodImplementation(void*, void*)");

/** @type {(receiver: unknown, name: string, result: string, ...parameters: string[]) => Function} */
function method(receiver, name, result, ...parameters) {
  const address = implementationOf(koffi.decode(receiver, "void*"), registerName(name));
  return koffi.decode(address, koffi.proto(name.replace(":", ""), result, ["void*", "void*", ...parameters]));
}

const NSNumber = lookUpClass("NSNumber");
const blank = method(NSNumber, "alloc", "void*")(NSNumber, registerName("alloc"));
const number = method(blank, "initWithInt:", "void*", "int")(blank, registerName("initWithInt:"), 7);
const longValue = method(number, "longValue", "long");
const selector = registerName("longValue");

/** @param {number} count */
function call(count) {
  let sum = 0;
  for (let i = 0; i < count; ++i) sum += longValue(number, selector);
  assert.equal(sum, 7 * count);
}

for (let i = 0; i < 3; ++i) call(100_000);
const start = performance.now();
call(Number(calls));
console.log((performance.now() - start) / 1000);
