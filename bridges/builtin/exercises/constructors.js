// `new C(...)`, and the initializer that it chooses.
"use strict";

const { alike, raise, range, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { nativeClass } = require("./support/native.js");

/** @type {() => Record<string, unknown>} */
const makeValues = () => ({
  null: null,
  boolean: true,
  integer: 1,
  fraction: 0.5,
  bigint: 1n,
  string: "text",
  boxed: Object("text"),
  date: new Date(0),
  array: [],
  bytes: new Uint8Array(8),
  buffer: new ArrayBuffer(8),
  object: {},
  function: NSObject,
  wrapper: NSMutableArray.new(),
  pointer: interop.handleof(NSObject),
  reference: new interop.Reference(interop.types.int64),
  struct: new CGPoint(),
  queue: dispatch_get_main_queue(),
});

/** For each type of parameter, the values that suit it best, and the others that it takes. */
const suitable = {
  B: ["boolean", "integer fraction"],
  i: ["integer bigint", "boolean fraction"],
  Q: ["integer bigint", "boolean fraction"],
  d: ["fraction", "integer"],
  f: ["", "integer fraction"],
  '@"NSString"': ["string boxed", "null"],
  '@"NSNumber"': ["boolean integer fraction bigint", "null"],
  '@"NSDate"': ["date", "null"],
  '@"NSArray"': ["array wrapper", "null bytes"],
  '@"NSData"': ["bytes buffer", "null"],
  '@"NSDictionary"': ["object", "null"],
  "#": ["function", "null"],
  "@?<v@?>": ["function", "null"],
  ":": ["", "null string boxed"],
  "*": ["", "null string boxed"],
  "^v": ["pointer reference bytes buffer", "null queue"],
  "^q": ["pointer reference bytes buffer", "null queue"],
  "{CGPoint=dd}": ["struct", "object"],
};

/** @type {(make: () => any) => string} The selector that ran, or the message. */
function chosenBy(make) {
  try {
    return make().kept();
  } catch (error) {
    return error.message;
  }
}

// Each class has an initializer of one type, and a rival that takes any object but suits none best.
function checkTypes() {
  const values = Object.entries(makeValues());
  Object.entries(suitable).forEach(([type, lists], index) => {
    const Class = nativeClass(`FuzzTyped${index}`, NSObject, () => [
      ["-kept", "@@:", "kept"],
      ["-initWithTag:typed:", "@@:i@", "initialize", { types: `@@:i${type}` }],
      ["-initWithTag:any:", "@@:i@", "initialize"],
    ]);
    const [best, taken] = lists.map((list) => list.split(" "));
    const expectedOf = (kind) => {
      if (best.includes(kind)) return "initWithTag:typed:";
      return taken.includes(kind) ? /^Several .* initWithTag:any: initWithTag:typed:/ : /^initWithTag:any:$|as an object$/;
    };
    const found = values.map(([kind, value]) => [kind, chosenBy(() => new Class(0, value))]);
    alike(Object.fromEntries(found), Object.fromEntries(values.map(([kind]) => [kind, expectedOf(kind)])), type);
  });
}

/** @param {number} n */
function checkNames(n) {
  const Base = nativeClass("FuzzNamedBase", NSObject, () => [
    ["-kept", "@@:", "kept"],
    ["-initWithURL:", "@@:@", "initialize"],
    ["-initFromText:andMore:", "@@:@@", "initialize"],
    ["-initWithPath:error:", "@@:@^@", "initialize"],
    ["-initWithA:b:c:", "@@:iii", "initialize"],
    ["-initWithD:e:f:error:", "@@:iii^@", "initialize"],
    ["-initWithG:h:i:j:k:error:", "@@:iiiii^@", "initialize"],
    ["-initWithFailure:", "@@:i", "give-up"],
  ]);
  const Derived = nativeClass("FuzzNamedDerived", Base, () => [
    ["-initWithA:b:c:", "@@:iii", "initialize"],
    ["-init", "@@:", "give-up"],
  ]);
  for (const Class of [Base, Derived]) {
    const choices = [
      [[{ URL: n }], "initWithURL:"],
      [[{ andMore: n, fromText: n }], "initFromText:andMore:"],
      [[{ path: n }], "initWithPath:error:"],
      [[{ path: n, error: null }], "initWithPath:error:"],
      [[{ c: n, b: n, a: n }], "initWithA:b:c:"],
      [[{ a: n, b: n }], "initWithURL:"],
      [[{ path: n, other: n }], "initWithURL:"],
      [[n, n, n], "initWithA:b:c:"],
      [[n, n, n, n, n], "initWithG:h:i:j:k:error:"],
      [[n, "text", n], /^No initializer of FuzzNamed/],
      [[{ failure: n }], /^-\[FuzzNamed\w+ initWithFailure:\] returned nil/],
    ];
    alike(
      choices.map(([values]) => chosenBy(() => new Class(...values))),
      choices.map(([, expected]) => expected),
    );
    same(new Class({ URL: n }).retainCount(), 1);
  }
  refused(() => new Derived(), /^-\[FuzzNamedDerived init\] returned nil/);
  same(Derived.alloc().init(), null);
  const Unallocated = nativeClass("FuzzUnallocated", Base, () => [["+alloc", "@@:", "kept"]]);
  refused(() => new Unallocated(), /returned nil/);
  same(Unallocated.alloc().initWithURL(n), null);
  same(
    thrownBy(() => new Base(Object.defineProperty({}, "URL", { enumerable: true, get: () => raise(n) }))),
    n,
  );

  const early = Base.alloc();
  const marks = range(sizeOf(n, 513), (i) => [`mark${i}`, i]);
  Object.defineProperty(Object.assign(early, Object.fromEntries(marks)), "computed", { get: () => n });
  const made = early.initWithURL(n);
  alike([Object.entries(made), made.computed, Object.keys(Base.alloc().init())], [marks, n, []]);
  // Each call on a placeholder allocates an object of its own.
  alike([early.init() === made, early.kept(), `${early}`], [false, null, /^\[object /]);
}

/** @param {number} n */
exports.run = (n) => {
  same(new NSMutableArray({ capacity: n & 7 }).count, 0);
  same(new NSDictionary({ forKeys: ["k"], objects: [n] }).objectForKey("k"), n);
  same(new NSDictionary([n], ["k"]).objectForKey("k"), n);
  same(new NSArray([n])[0], n);
  same(`${new NSString({ UTF8String: `${n}` })}`, `${n}`);
  refused(() => new NSObject(n), /^No initializer/);
  refused(() => new NSNumber(n), /^Several initializers/);
  const early = NSObject.alloc();
  early.marked = n;
  same(early.init().marked, n);

  function Decorated() {}
  __extends(Decorated, NSObject);
  Decorated.prototype.echo = (object) => object;
  const { id } = interop.types;
  __decorate([ObjC("echo:", id), __param(0, ObjCParam(id)), __metadata("type", Function)], Decorated.prototype, "echo", null);
  const instance = __decorate([NativeClass(), ObjCClass(NSLocking)], Decorated).new();
  same(instance.performSelectorWithObject("echo:", n), n);
  same(instance.conformsToProtocol(NSLocking), true);
  checkTypes();
  checkNames(n);
};
