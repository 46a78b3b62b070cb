// Calls of any signature. A script calls a block's own function as a C function, so each value crosses
// the bridge in both directions.
"use strict";

const { Choices, alike, mistyped, range, same, sizeOf } = require("./support/checks.js");
const { bytesAt, native, nativeClass } = require("./support/native.js");

/**
 * @typedef {object} Type
 * @property {string} encoding
 * @property {number} size
 * @property {number} alignment
 * @property {(choices: Choices) => any} make Gives a value that the type holds exactly.
 * @property {any} zero
 * @property {(view: DataView, at: number) => any} read Reads one as C lays it out.
 */

/** @type {(encoding: string, size: number, getter: string, make: Type["make"]) => Type} */
const number = (encoding, size, getter, make) => ({
  encoding,
  size,
  alignment: size,
  make,
  zero: 0,
  read: (view, at) => Number(view[getter](at, true)),
});

/** @type {(encoding: string, bits: number, isSigned: boolean) => Type} */
function integer(encoding, bits, isSigned) {
  const least = isSigned ? -(2 ** (bits - 1)) : 0;
  const step = bits === 64 ? 2 ** 32 : 1;
  const steps = 2 ** bits / step;
  const getter = `get${bits === 64 ? "Big" : ""}${isSigned ? "Int" : "Uint"}${bits}`;
  // Only odd multiples are drawn, as 2^63 stands for NSNotFound, which is one less.
  return number(
    encoding,
    bits / 8,
    getter,
    (choices) => least + step * choices.among([0, steps - 1, 2 * choices.below(steps / 2) + 1]),
  );
}

const NUMBERS = [
  ...[..."csiq"].flatMap((code, i) => [integer(code, 8 << i, true), integer(code.toUpperCase(), 8 << i, false)]),
  number("f", 4, "getFloat32", (choices) => choices.below(4096) / 8 - 99),
  number("d", 8, "getFloat64", (choices) => choices.below(2 ** 32) / 7),
  {
    encoding: "B",
    size: 1,
    alignment: 1,
    make: (choices) => choices.flag(),
    zero: false,
    read: (view, at) => view.getUint8(at) === 1,
  },
];

const ADDRESSES = Object.entries({
  "@": (choices) => choices.among([NSObject.new(), "text", 0.5, null]),
  '@"NSString"': (choices) => `é${choices.below(99)}`,
  "#": (choices) => choices.among([NSArray, null]),
  ":": (choices) => choices.among(["setValue:forKey:", null]),
  "*": (choices) => choices.among(["é", "", null]),
  "^v": (choices) => new interop.Pointer(1 + choices.below(2 ** 32)),
  "@?<v@?>": (choices) => choices.among([() => {}, null]),
}).map(([encoding, make]) => ({ encoding, make, zero: null }));

/** @type {(size: number, alignment: number) => number} */
const roundUp = (size, alignment) => Math.ceil(size / alignment) * alignment;

/** @type {(element: Type, count: number) => Type} */
const arrayOf = (element, count) => ({
  encoding: `[${count}${element.encoding}]`,
  size: count * element.size,
  alignment: element.alignment,
  make: (choices) => range(count, () => element.make(choices)),
  zero: range(count, () => element.zero),
  read: (view, at) => range(count, (i) => element.read(view, at + i * element.size)),
});

/** @type {(fields: Type[]) => Type} No row names its fields. */
function structOf(fields) {
  let end = 0;
  const offsets = fields.map(({ size, alignment }) => (end = roundUp(end, alignment) + size) - size);
  const alignment = Math.max(...fields.map((field) => field.alignment));
  const record = (valueOf) => Object.fromEntries(fields.map((field, i) => [`field${i}`, valueOf(field, offsets[i])]));
  return {
    encoding: `{?=${fields.map(({ encoding }, i) => (i % 2 === 0 && end % 2 === 0 ? `"name${i}"` : "") + encoding).join("")}}`,
    size: roundUp(end, alignment),
    alignment,
    make: (choices) => record((field) => field.make(choices)),
    zero: record((field) => field.zero),
    read: (view, at) => record((field, offset) => field.read(view, at + offset)),
  };
}

/** @type {(choices: Choices, depth?: number) => Type} */
function anyStruct(choices, depth = 0) {
  const anyField = () => (depth < 2 && choices.below(5) === 0 ? anyStruct(choices, depth + 1) : choices.among(NUMBERS));
  return structOf(
    range(1 + choices.below(4), () =>
      choices.below(5) === 0 ? arrayOf(anyField(), 1 + choices.below(12 >> depth)) : anyField(),
    ),
  );
}

/** @type {(choices: Choices) => Type} */
const anyType = (choices) =>
  choices.below(6) === 0 ? anyStruct(choices) : choices.among(choices.below(3) === 0 ? ADDRESSES : NUMBERS);

/** @type {(result: string, parameters: string[], body: Function) => Function} */
function throughNativeCode(result, parameters, body) {
  const block = `@?<${result}@?${parameters.join("")}>`;
  const call = native(result + block + parameters.join(""), native(`Q${block}`, "function-of-block")(body));
  return (...values) => call(body, ...values);
}

/** @type {(choices: Choices, result: Type, parameters: Type[]) => void} */
function checkCall(choices, result, parameters) {
  const decorated = ({ encoding }) => choices.among(["", "", "r", "nO"]) + encoding + choices.among(["", "", "16"]);
  const subject = [result, ...parameters].map(({ encoding }) => encoding).join(" ");
  let received, answer;
  const call = throughNativeCode(result.encoding, parameters.map(decorated), (...values) => ((received = values), answer));
  const values = parameters.map((type) => type.make(choices));
  answer = result.make(choices);
  alike([call(...values), received], [answer, values], subject);
  // What has come from native code can go back, and no answer means zeroes.
  answer = undefined;
  alike([call(...received), received], [result.zero, values], subject);
}

/** @type {(choices: Choices, type: Type) => void} */
function checkLayout(choices, type) {
  const value = type.make(choices);
  const struct = throughNativeCode(type.encoding, [], () => value)();
  alike([interop.sizeof(struct), type.read(new DataView(bytesAt(struct, type.size)), 0)], [type.size, value], type.encoding);
  const other = type.make(choices);
  alike(Object.assign(struct, other), other, type.encoding);
}

// A Reference with no memory of its own is lent some for the call.
/** @type {(choices: Choices, types: Type[]) => void} */
function checkOutParameters(choices, types) {
  const [before, afterwards] = range(2, () => types.map((type) => type.make(choices)));
  const isEmpty = types.map(() => choices.flag());
  const references = before.map((value, i) => (isEmpty[i] ? new interop.Reference() : new interop.Reference(value)));
  const call = throughNativeCode("v", [...types.map(({ encoding }) => `^${encoding}`), "i"], (...cells) => {
    alike(
      types.map((_, i) => cells[i].value),
      before.map((value, i) => (isEmpty[i] ? types[i].zero : value)),
    );
    afterwards.forEach((value, i) => (cells[i].value = value));
  });
  call(...references, 0);
  alike(
    references.map(({ value }) => value),
    afterwards,
  );
}

// A compiler has the last word on how values are passed.
/** @param {number} n */
function checkCompiled(n) {
  const [SMALL, LARGE] = ["{FuzzSmall=f[3c]}", "{FuzzLarge=Cd{FuzzSmall=f[3c]}}"];
  const Maker = nativeClass("FuzzStructMaker", NSObject, () => [
    ["-small:", `${SMALL}@:c`, "make-small"],
    ["-large:", `${LARGE}@:c`, "make-large"],
  ]);
  const [maker, byte] = [Maker.new(), (n << 24) >> 24];
  const [small, large] = [maker.small(byte), maker.large(byte)];
  const expected = { field0: 0.5, field1: [1, 2, byte] };
  alike([small, large, small.constructor.name], [expected, { field0: 200, field1: 1.5, field2: expected }, "FuzzSmall"]);
  const described = native(`@cdSf${SMALL}q${LARGE}sICiB`, "describe")(
    -1,
    0.25,
    65535,
    2.5,
    small,
    -(2 ** 40),
    large,
    -2,
    2 ** 32 - 1,
    255,
    n,
    true,
  );
  same(described, `-1 0.25 65535 2.5 0.5 ${byte} ${-(2 ** 40)} 1.5 2 -2 4294967295 255 ${n} true`);
  for (const bytes of [[1, 2], [1, 2, 3, 4], Int8Array.of(1, 2, 3), [1, 2, "text"]]) mistyped(() => (small.field1 = bytes));
  alike(small, expected);

  // A narrow argument or result fills its register, as compilers assume.
  alike([native("qc", "identity")(-1), native("QS", "identity")(65535)], [-1, 65535]);
  const minusTwo = () => -2;
  const address = native("Q@?<c@?>", "function-of-block")(minusTwo);
  same(native("i@?<c@?>", address)(minusTwo), -2);
  const half = throughNativeCode(SMALL, [], () => ({ field0: 1, field1: "text" }));
  mistyped(half, /Expected an array of 3/);
}

/** @param {number} n */
exports.run = (n) => {
  const choices = new Choices(n);
  for (const count of [choices.below(4), 4 + choices.below(10), sizeOf(n, 65)]) {
    checkCall(
      choices,
      anyType(choices),
      range(count, () => anyType(choices)),
    );
  }
  // Around the number that the registers hold.
  const words = [...NUMBERS.slice(0, 8), ...ADDRESSES];
  for (const count of [4, 5, 6])
    checkCall(
      choices,
      choices.among(words),
      range(count, () => choices.among(words)),
    );
  checkCall(choices, anyStruct(choices), [anyStruct(choices)]);
  checkLayout(choices, anyStruct(choices));
  checkLayout(choices, structOf([choices.among(NUMBERS), arrayOf(choices.among(NUMBERS), sizeOf(n, 1025))]));
  checkOutParameters(
    choices,
    range(sizeOf(n, 9), () => anyType(choices)),
  );
  checkCompiled(n);
};
