// Each kind of row that an embedder may declare, on the surface that N chooses.
"use strict";

const { alike, mistyped, property, range, same } = require("./support/checks.js");
const { declare, native, nativeClass } = require("./support/native.js");
const { allInside } = require("./support/scratch.js");

const variadic = /is variadic, or has a type that cannot be bridged/;

/** @returns {any[]} A class, and a subclass of it. */
function specimens() {
  const Base = nativeClass("FuzzSpecimen", NSObject, () => [
    ["-kept", "@@:", "kept"],
    ["-plain", "@@:", "kept", { accessor: true }],
    ["-setPlain:", "v@:@", "keep"],
    ["+shared", "@@:", "selector-name", { accessor: true }],
    ["-fixed", "@@:", "kept", { accessor: true }],
    ["-isOn", "@@:", "kept", { accessor: true, property: "on", setter: "turn:" }],
    ["-turn:", "v@:@", "keep"],
    ["-limit", "@@:", "kept", { isProperty: true, property: "limit", setter: "setLimit:" }],
    ["-setLimit:", "v@:@", "keep"],
    ["-title", "@@:", "selector-name", { wrapsResult: true }],
    ["-isSet:", "C@:C", "first", { types: "B@:C" }],
    ["-visit:", "C@:^v", "call", { types: "B@:@?<v@?>", requiresBlocks: true }],
    ["-mayVisit:", "C@:^v", "call", { types: "B@:@?<v@?>" }],
    ["-log:", "v@:@", "keep", { types: "?@:@" }],
    ["-overlay:", "v@:(Either=if)", "keep"],
    ["-miscounted:", "v@:", "keep"],
    ["-hasPrefix:", "C@:@", "all-ones"],
    ["-isKindOfClass:", "i@:i", "first"],
  ]);
  const Derived = nativeClass("FuzzDerivedSpecimen", Base, () => [
    ["-setFixed:", "v@:@", "keep"],
    ["-plain", "@@:", "kept"],
    ["-mayVisit:", "C@:^v", "call"],
    ["-isSet:", "C@:C", "first", { types: "c@:C" }],
  ]);
  return [Base, Derived];
}

exports.inside = {
  /** @type {(runtime: any, n: number) => void} */
  properties(runtime, n) {
    const [Base, Derived] = specimens();
    for (const Class of [Base, Derived]) {
      const object = Class.new();
      object.plain = n;
      alike([object.plain, object.kept(), object.fixed, Class.shared], [n, n, n, "shared"]);
      object.on = "on";
      alike([object.on, object.isOn(), Object.keys(object)], ["on", "on", []]);
      mistyped(() => Reflect.set(Class, "shared", n), /^shared is read-only/);
      mistyped(() => Reflect.set(Class.alloc(), "plain", n), /initialized first/);
      mistyped(() => Class.alloc().setLimit(n), /initialized first/);

      object.limit = 0.5;
      const isNativeScript = runtime.surface === "nativescript";
      alike([object.limit, object.kept(), Object.keys(object)], isNativeScript ? [0.5, 0.5, []] : [0.5, "on", ["limit"]]);
      alike(runtime.takeOutput(), isNativeScript ? [] : [["warning", /^Assigning to limit hides a method.* setLimit\(\)/]]);
      alike([typeof object.title(), `${object.title()}`], [isNativeScript ? "object" : "string", "title"]);
      if (isNativeScript) continue;
      const other = Class.new();
      other.setLimit(n);
      alike([other.limit(), other.limit.name], [n, "limit"]);
      // To replace a method, or to give a prototype a member, is no mistake.
      other.limit = () => 1;
      Object.create(Class.prototype).limit = n;
      alike([other.limit(), runtime.takeOutput()], [1, []]);
    }
    mistyped(() => Reflect.set(Base.new(), "fixed", n), /^fixed is read-only/);
    same(Object.assign(Derived.new(), { fixed: n }).kept(), n);
    same(Object.assign(Object.create(Base.prototype), { fixed: n }).fixed, n);
  },

  /** @type {(runtime: object, n: number) => void} */
  types(_, n) {
    const [base, derived] = specimens().map((Class) => Class.new());
    alike(
      [base.isSet(200), base.isSet(0), derived.isSet(200), base.hasPrefix(n), base.isKindOfClass(n)],
      [true, false, -56, true, n],
    );
    for (const object of [base, derived]) {
      let visits = 0;
      alike(
        [object.visit(() => void ++visits), object.mayVisit(() => void ++visits), object.mayVisit(null), visits],
        [true, true, false, 2],
      );
      mistyped(() => object.visit(null), /^visit: needs a function/);
      for (const name of ["log", "overlay", "miscounted"]) mistyped(() => object[name](n), variadic);
    }
  },

  /** @type {(runtime: any, n: number) => void} */
  foundation(runtime, n) {
    const isNativeScript = runtime.surface === "nativescript";
    const queue = NSOperationQueue.new();
    if (isNativeScript) Object.assign(queue, { name: `${n}`, suspended: true });
    else [queue.setName(`${n}`), queue.setSuspended(true)];
    alike([typeof queue.name === "string", property(queue, "name"), queue.isSuspended()], [isNativeScript, `${n}`, true]);
    const made = [NSMutableString.string(), NSDate.date(), NSDecimalNumber.decimalNumberWithString("1")];
    alike(
      made.map((each) => each instanceof NSObject),
      range(3, () => isNativeScript),
    );
    // What a row leaves unsaid comes from Foundation's headers.
    const Listing = nativeClass("FuzzListing", NSArray, () => [["-enumerateObjectsUsingBlock:", "v@:^v", "call", {}]]);
    mistyped(() => Listing.alloc().enumerateObjectsUsingBlock(null), /needs a function/);
    const data = NSMutableData.new();
    data.length = 3;
    same(interop.bufferFromData(data).byteLength, 3);

    const accessors = [
      [NSArray.arrayWithObject(n), "count hash description superclass firstObject lastObject"],
      [NSDictionary.new(), "allKeys allValues"],
      [NSHashTable.weakObjectsHashTable(), "allObjects anyObject"],
      [NSThread, "currentThread mainThread isMainThread"],
      [NSThread.currentThread, "name threadDictionary isMainThread"],
      [NSNotificationCenter, "defaultCenter"],
      [NSNotification.notificationWithNameObject("name", null), "name object userInfo"],
      [NSException.exceptionWithNameReasonUserInfo("name", "reason", null), "name reason userInfo"],
      [NSError.errorWithDomainCodeUserInfo("domain", n, null), "code domain userInfo localizedDescription"],
      [data, "length bytes mutableBytes"],
      [NSMutableString.new(), "UTF8String uppercaseString lowercaseString intValue doubleValue boolValue"],
      [NSNumber.alloc().initWithInt(n), "intValue integerValue doubleValue stringValue"],
      [NSDate.new(), "timeIntervalSince1970 timeIntervalSinceNow"],
      [NSProcessInfo.processInfo, "processName environment arguments"],
    ];
    const isAccessor = (object, name) => name === "superclass" || !["function", "undefined"].includes(typeof object[name]);
    alike(
      accessors.flatMap(([object, names]) => names.split(" ").filter((name) => !isAccessor(object, name))),
      [],
    );
  },

  /** @type {(runtime: object, n: number) => void} */
  globals(_, n) {
    const address = fuzzAddressOfConstant();
    const members = {
      FuzzURLErrorCodeLost: -1,
      FuzzURLErrorTimedOut: 2 ** 40,
      FuzzURLErrorCoded: 0,
      FuzzURLErrorCodeGone: -1,
      Stray: 5,
    };
    declare({
      constants: [
        { name: "FuzzByte", type: "C", address },
        { name: "FuzzPairConstant", type: "{FuzzPair=ii}", address },
      ],
      structs: [{ name: "FuzzPair", type: "{FuzzPair=ii}", fields: ["left", "right"] }],
      enums: [
        { name: "FuzzURLErrorCode", members: Object.entries(members).map(([name, value]) => ({ name, value })) },
        { members: [{ name: "FuzzNameless", value: 9 }] },
      ],
    });
    // The first row for a name stands.
    declare({
      constants: [{ name: "FuzzByte", type: "c", address }],
      enums: [{ members: [{ name: "FuzzNameless", value: n }] }],
    });
    alike(
      [FuzzByte, FuzzPairConstant, FuzzPairConstant.constructor, FuzzNameless, FuzzURLErrorTimedOut],
      [254, { left: -2, right: 7 }, FuzzPair, 9, 2 ** 40],
    );
    const listed = {
      0: "Coded",
      5: "Stray",
      Lost: -1,
      "-1": "Lost",
      TimedOut: 2 ** 40,
      [2 ** 40]: "TimedOut",
      Coded: 0,
      Gone: -1,
      Stray: 5,
    };
    alike(Object.entries(FuzzURLErrorCode).sort(), Object.entries(listed).sort());
    alike(FuzzURLErrorCode, {
      CodeLost: -1,
      ErrorCodeLost: -1,
      URLErrorCodeLost: -1,
      FuzzURLErrorCodeLost: -1,
      RLErrorCodeLost: undefined,
      ost: undefined,
    });
    alike([Object.isFrozen(FuzzURLErrorCode), globalThis[""]], [true, undefined]);
  },

  /** @type {(runtime: object, n: number) => void} */
  refusals(_, n) {
    const address = fuzzAddressOfConstant();
    const method = (row) => ({ methods: [{ className: "FuzzNowhere", selector: "-take:", ...row }] });
    const typed = (types) => ({ functions: [{ name: "fuzzNowhere", types, address }] });
    const malformed = [
      "",
      "x",
      "v^",
      "v{Open=i",
      "v[2i",
      'v@"Open',
      "v@?<v>",
      "v@?<v@?",
      "vb",
      "v![16,16i",
      `v${"^".repeat(33)}i`,
      "i".repeat(16385),
    ];
    const unsupported = [
      "D",
      "vv",
      "v?",
      "v(Either=if)",
      "v{Opaque=}",
      "v{Bits=b3}",
      "v{Holder=v}",
      "vjd",
      "v![16,16i]",
      "v[0i]",
      "v{Big=[65537c]}",
      "v{Big=[65536c]c}",
    ];
    const refusals = [
      [method({ selector: "take:" }), /starts with \+ or -/],
      [method({ accessor: true }), /takes no argument/],
      [method({ consumed: [0, 1] }), /consumes a parameter/],
      ...["v@:", "v@:@@", "v@:{"].map((types) => [method({ types }), /does not encode/]),
      [{ functions: [{ name: "fuzzNowhere", types: "v" }] }, /no address/],
      [{ constants: [{ name: "FuzzNowhere", type: "i" }] }, /no address/],
      [{ constants: [{ name: "FuzzNowhere", type: "ii", address }] }, /not one supported type/],
      ...["{Two=ii}", "[1i]", "{"].map((type) => [
        { structs: [{ name: "FuzzNowhere", type, fields: ["one"] }] },
        /not a struct of 1/,
      ]),
      ...[...malformed, ...unsupported].map((types) => [typed(types), /malformed or unsupported/]),
    ];
    const enums = [{ members: [{ name: "FuzzRefused", value: n }] }];
    alike(
      refusals.map(([rows]) => fuzzDeclare({ ...rows, enums })),
      refusals.map(([, reason]) => reason),
    );
    same(globalThis.FuzzRefused, undefined);

    const sound = [
      `v${"^".repeat(32)}i`,
      "v^(Either=if)",
      "v^{Opaque}",
      "v^{Bits=b3}",
      "v^?",
      "v^jd",
      "v^![16,16i]",
      "v^[65536c]",
      "v+8i-4",
    ];
    alike(
      sound.map((types) => fuzzDeclare({ functions: [{ name: "fuzzUnused", types, address }] })),
      sound.map(() => null),
    );
    // What cannot be read comes as a Pointer, and an array is passed as one.
    alike(
      sound.slice(1, 7).map((types) => native(`${types.slice(1)}Q`, "identity")(16) instanceof interop.Pointer),
      range(6, () => true),
    );
    same(native("Q[2i]", "identity")(new interop.Pointer(address)), address);
  },
};

exports.run = allInside(module);
