// Native classes and C functions of any name and type. A *body* is one of the compiled functions of
// native_code_api.mm. What is declared or defined here lasts as long as the process.
"use strict";

/** As bridge::Ownership. */
const Ownership = { byConvention: 0, retained: 1, notRetained: 2 };

/** @param {Record<string, object[]>} metadata */
function declare(metadata) {
  const problem = fuzzDeclare(metadata);
  if (problem !== null) throw new Error(`Declare refused a sound row: ${problem}`);
}

/** @type {Map<string, Function>} */
const functions = new Map();

/** @type {(types: string, body: string | number, result?: number) => Function} `body` may be an address. */
function native(types, body, result = Ownership.notRetained) {
  const name = `fuzz ${types} ${body} ${result}`;
  if (!functions.has(name)) {
    declare({ functions: [{ name, types, result, address: typeof body === "string" ? fuzzAddressOfBody(body) : body }] });
    functions.set(name, globalThis[name]);
  }
  return functions.get(name);
}

/**
 * Sends a message as native code does, past the prototype chain.
 * @type {(types: string, receiver: unknown, selector: string, ...values: unknown[]) => any}
 */
const send = (types, ...values) => native(types, "send")(...values);

/**
 * @param {string} name The process defines it once.
 * @param {Function} Base
 * @param {() => [selector: string, reflected: string, body: string, row?: object][]} listMethods
 * @returns {any}
 */
function nativeClass(name, Base, listMethods) {
  if (globalThis[name] === undefined) {
    const methods = listMethods();
    declare({ methods: methods.flatMap(([selector, , , row]) => (row ? { className: name, selector, ...row } : [])) });
    fuzzDefineClass(
      name,
      Base,
      methods.map(([selector, reflected, body]) => ({ selector, reflected, body })),
    );
  }
  return globalThis[name];
}

/** @type {(value: unknown) => number} */
const addressOf = (value) => interop.handleof(value).toNumber();

/** @type {(address: number) => any} */
const objectAt = (address) => native("@Q", "identity")(address);

/** @type {(source: unknown, length: number) => ArrayBuffer} A copy of the memory that `source` stands for. */
function bytesAt(source, length) {
  const copy = new ArrayBuffer(length);
  NSData.dataWithBytesLength(source, length).getBytesLength(copy, length);
  return copy;
}

module.exports = { Ownership, addressOf, bytesAt, declare, native, nativeClass, objectAt, send };
