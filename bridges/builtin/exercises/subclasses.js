// Extended classes. How each is made, how deep they go, what they override and who calls it all vary.
"use strict";

const { Choices, alike, echo, mistyped, raise, range, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { Ownership, native, nativeClass, send } = require("./support/native.js");
const { allInside, collect } = require("./support/scratch.js");

const { types } = interop;

/** @returns {any} */
const nativeBase = () =>
  nativeClass("FuzzBase", NSObject, () => [
    ["-relay:", "i@:i", "first"],
    ["-clash", "@@:", "selector-name"],
    ["-clash:", "@@:i", "selector-name"],
    ["-plain", "@@:", "kept", { accessor: true }],
    ["-setPlain:", "v@:@", "keep"],
    ["-initWithTag:", "@@:i", "initialize"],
    ["-log:", "v@:@", "keep", { types: "?@:@" }],
  ]);

/** What the overrides and constructors have done. */
let trail = [];

/** @type {Record<string, (Parent: any, members: object, level: number) => any>} */
const makers = {
  extend: (Parent, members) => Parent.extend(members),
  class(Parent, members, level) {
    class Made extends Parent {
      field = trail.push(`constructor ${level}`);
    }
    Object.defineProperties(Made.prototype, Object.getOwnPropertyDescriptors(members));
    return Made;
  },
  typescript(Parent, members, level) {
    function Made(...values) {
      const self = Reflect.construct(Parent, values, this.constructor);
      trail.push(`constructor ${level}`);
      return self;
    }
    __extends(Made, Parent);
    Object.defineProperties(Made.prototype, Object.getOwnPropertyDescriptors(members));
    return Made;
  },
};

/** What the lowest override of `relay` does in place of returning. */
let detour;

/** @type {(Parent: any, level: number, usesAlias: boolean) => Record<string, any>} */
function overridesFor(Parent, level, usesAlias) {
  const above = (receiver, name, ...values) => {
    trail.push(`${name} ${level}`);
    return usesAlias ? receiver.super[name](...values) : Parent.prototype[name].call(receiver, ...values);
  };
  return {
    relay(value) {
      const inherited = above(this, "relay", value);
      const once = detour;
      detour = undefined;
      return (once ? once(this) : inherited) + 1;
    },
    clash(...values) {
      return above(this, "clash", ...values);
    },
    initWithTag(tag) {
      return above(this, "initWithTag", tag);
    },
    get plain() {
      trail.push(`plain ${level}`);
      return Reflect.get(Parent.prototype, "plain", this);
    },
    set plain(value) {
      trail.push(`plain ${level}`);
      Reflect.set(Parent.prototype, "plain", value, this);
    },
    dealloc() {
      trail.push(this);
      Parent.prototype.dealloc.call(this);
    },
  };
}

/** @type {(runtime: any, choices: Choices, depth: number) => void} */
function checkHierarchy(runtime, choices, depth) {
  const classes = [nativeBase()];
  const levels = range(depth, (level) => {
    const all = Object.entries(
      Object.getOwnPropertyDescriptors(overridesFor(classes.at(-1), level, depth === 1 && choices.flag())),
    );
    const own = all.filter(() => choices.below(3) > 0);
    const way = choices.among(Object.keys(makers));
    classes.push(makers[way](classes.at(-1), Object.defineProperties({}, Object.fromEntries(own)), level));
    return { level, way, names: own.map(([name]) => name) };
  });
  const Class = classes.at(-1);
  const subject = levels.map(({ way }) => way).join(" < ");
  const passing = (name) =>
    levels
      .filter(({ names }) => names.includes(name))
      .map(({ level }) => `${name} ${level}`)
      .reverse();
  const expect = (action, result, steps) => alike([((trail = []), action()), trail], [result, steps], subject);

  // A class that `extend` made runs no constructor, not even an inherited one.
  const constructors = levels
    .slice(levels.findLastIndex(({ way }) => way === "extend") + 1)
    .map(({ level }) => `constructor ${level}`);
  let object;
  const births = [
    () => expect(() => (object = new Class({ tag: 1 })).retainCount(), 1, [...passing("initWithTag"), ...constructors]),
    () => expect(() => (object = Class.alloc().initWithTag(1)).retainCount(), 1, passing("initWithTag")),
    () => expect(() => (object = Class.new()).retainCount(), 1, []),
    () => expect(() => (object = native("@#:", "send", Ownership.retained)(Class, "new")).retainCount(), 1, []),
  ];
  choices.among(births)();
  alike([object.class(), object.constructor, object.superclass, echo(Class)], [Class, Class, classes.at(-2), Class], subject);
  alike(
    classes.map((each) => object instanceof each && object.isKindOfClass(each)),
    classes.map(() => true),
    subject,
  );

  const relays = passing("relay");
  for (const relay of [(value) => object.relay(value), (value) => send("i@:i", object, "relay:", value)]) {
    expect(() => relay(7), 7 + relays.length, relays);
    if (relays.length === 0) continue;
    detour = (receiver) => send("i@:i", receiver, "relay:", 20);
    expect(() => relay(7), 20 + 2 * relays.length, [...relays, ...relays]);
    detour = raise;
    expect(() => thrownBy(() => relay(7)), object, relays);
  }
  expect(() => classes[0].prototype.relay.call(object, 7), 7, []);
  expect(() => object.performSelector("clash"), "clash", passing("clash"));
  expect(() => send("@@:i", object, "clash:", 1), "clash:", passing("clash"));
  expect(() => send("v@:@", object, "setPlain:", subject), undefined, passing("plain"));
  expect(() => choices.among([() => object.plain, () => send("@@:", object, "plain")])(), subject, passing("plain"));

  trail = [];
  __releaseNativeCounterpart(runtime.watch(object, depth));
  alike([runtime.takeDead(), trail.length, new Set(trail).size <= 1], [[depth], passing("dealloc").length, true], subject);
  for (const lent of trail) refused(() => lent.class(), /deallocated/, ReferenceError);
}

exports.inside = {
  /** @type {(runtime: object, n: number) => void} */
  hierarchies(runtime, n) {
    const choices = new Choices(n);
    for (const depth of [1, 2, 3, sizeOf(n, 17)]) checkHierarchy(runtime, choices, depth);
  },

  /** @type {(runtime: object, n: number) => void} */
  names(_, n) {
    const name = `FuzzNamed${n >>> 0}_`;
    for (let i = sizeOf(n, 11); i >= 0; i--) {
      let suffix = 0;
      while (NSClassFromString(name + (suffix || "")) !== null) suffix++;
      const made =
        i % 2 === 0 ? NSObject.extend({}, { name }) : Object.assign(class extends NSObject {}, { ObjCClassName: name });
      same(NSStringFromClass(made), name + (suffix || ""));
    }
    class FuzzParent extends NSObject {
      static ObjCClassName = "FuzzRenamed";
      static ObjCExposedMethods = { exposed: {} };
      exposed() {}
    }
    class FuzzChild extends FuzzParent {}
    alike(
      [FuzzChild, FuzzParent, NSObject.extend({}, undefined)].map((each) => NSStringFromClass(each)),
      [/^FuzzChild\d*$/, /^FuzzRenamed\d*$/, /^NSObject\d+$/],
    );
  },

  /** @type {(runtime: object, n: number) => void} */
  members(_, n) {
    const symbol = Symbol();
    const received = [];
    const note = (...values) => (received.push(values), values[0]);
    const members = {
      [symbol]: n,
      relay: n,
      plain: () => "only the getter",
      "clash:": () => "by its selector",
      fuzzHears: () => 256,
      get fuzzVolume() {
        return n;
      },
      set fuzzVolume(volume) {
        note(volume);
      },
      takeRectClass: note,
      sender: note,
      nothing: () => n,
    };
    const exposedMethods = {
      "take:rect:class:": { returns: types.int8, params: [types.int8, CGRect, types.class] },
      sender: { returns: NSCopying, params: [NSObject] },
      nothing: {},
    };
    const Made = nativeBase().extend(members, { protocols: [fuzzListeningProtocol(), NSLocking], exposedMethods });
    const object = Made.new();
    alike([object[symbol], object.relay, send("i@:i", object, "relay:", 3)], [n, n, 3]);
    send("v@:@", object, "setPlain:", n);
    alike(
      [send("@@:", object, "plain"), object.super.plain, send("@@:i", object, "clash:", 0)],
      ["only the getter", n, "by its selector"],
    );
    alike(
      [object.conformsToProtocol(FuzzHearing), object.conformsToProtocol(NSLocking), object.respondsToSelector("lock")],
      [true, true, false],
    );
    alike(
      [send("C@:i", object, "fuzzHears:", 0), send("i@:", object, "fuzzVolume"), send("v@:i", object, "setFuzzVolume:", n)],
      [1, n, undefined],
    );
    same(send("c@:c{CGRect={CGPoint=dd}{CGSize=dd}}#", object, "take:rect:class:", -3, { size: { height: n } }, NSArray), -3);
    alike([object.performSelectorWithObject("sender", object), object.performSelector("nothing")], [object, null]);
    alike(received, [[n], [-3, { size: { height: n } }, NSArray], [object]]);
    alike([echo(object.super), Made.prototype.super], [object, undefined]);

    const size = sizeOf(n, 129);
    const many = (make) => Object.fromEntries(range(size, (i) => [`wide${i}`, make(i)]));
    const wide = NSObject.extend(
      many((i) => () => i),
      { exposedMethods: many(() => ({ returns: types.int32 })) },
    ).new();
    alike(
      range(size, (i) => send("i@:", wide, `wide${i}`)),
      range(size),
    );

    // An instance of a script's class never becomes a primitive.
    const date = NSDate.extend({
      initWithTimeIntervalSinceReferenceDate() {
        return this;
      },
    }).new();
    same(echo(date), date);
  },

  /** @type {(runtime: object, n: number) => void} */
  deaths(_, n) {
    let deaths = 0;
    let inDealloc = () => {};
    const Mortal = nativeBase().extend({
      initWithTag: (tag) => (tag === 0 ? null : raise(n)),
      dealloc() {
        deaths++;
        inDealloc(this);
      },
    });
    // What a placeholder allocates for a call is let go by the next native call, of whatever kind.
    const [array, add, identity] = [NSMutableArray.arrayWithObject(n), native("@?<i@?i>i", "adder")(0), native("QQ", "identity")];
    const calls = [
      () => array.count,
      () => identity(0),
      () => new NSObject(),
      () => add(0),
      () => array[0],
      () => (array[0] = n),
      () => `${array}`,
    ];
    alike(
      calls.map((call) => (Mortal.alloc().relay(n), call(), deaths)),
      range(calls.length, (i) => i + 1),
    );

    // The receiver of an initializer that fails is left to its wrapper.
    deaths = 0;
    alike([Mortal.alloc().initWithTag(0), thrownBy(() => new Mortal({ tag: 1 }))], [null, n]);
    collect();
    same(deaths, 2);

    // Nothing may retain an object that is being deallocated.
    inDealloc = (lent) =>
      (trail = [send("@@:Q", [lent], "objectAtIndex:", 0), thrownBy(() => lent.release()).name, lent.relay(n)]);
    __releaseNativeCounterpart(Mortal.new());
    alike(trail, [null, "TypeError", n]);
  },

  /** @type {(runtime: object, n: number) => void} */
  refusals(_, n) {
    const Base = nativeBase();
    const nothing = () => {};
    for (const name of ["retain", "release", "autorelease", "retainWeakReference", "allowsWeakReference"]) {
      mistyped(() => Base.extend({ [name]: nothing }), /cannot be overridden/);
    }
    const exposing = (selector, declared) => () =>
      Base.extend({ [selector]: nothing }, { exposedMethods: { [selector]: declared } });
    const withPrototype = (prototype) => () =>
      Object.assign(
        Object.setPrototypeOf(function () {}, Base),
        { prototype },
      ).new();
    const refusals = [
      [() => Base.extend({ log: nothing }), /variadic/],
      [() => NSProxy.extend({}), /Only NSObject/],
      [() => Base.extend(n), /^Expected Class.extend/],
      [() => Base.extend({}, null), /^Expected Class.extend/],
      [() => Base.extend({}, { name: n }), /must be a string/],
      [() => Base.extend({}, { protocols: NSCopying }), /must be an array/],
      [() => Base.extend({}, { protocols: [NSCopying, undefined] }), /undefined element/],
      [() => Base.extend({}, { protocols: [NSObject] }), /only protocols/],
      [() => Base.extend({}, { exposedMethods: n }), /must be an object/],
      [() => Base.extend({ take: n }, { exposedMethods: { take: {} } }), /no member implements/],
      [exposing("_isDeallocating", {}), /cannot be overridden/],
      [exposing("take", n), /must be exposed as/],
      [exposing("take", { params: [types.id, types.id] }), /for each colon/],
      [exposing("take:and:", { params: [types.id] }), /for each colon/],
      [exposing("take", { returns: n }), /returns what is not a type/],
      [exposing("take:", { params: [n] }), /takes what is not a type/],
      ...[n, new Proxy({}, {}), NSObject.new()].map((prototype) => [withPrototype(prototype), /ordinary object/]),
    ];
    for (const [misuse, reason] of refusals) mistyped(misuse, reason);
    for (const key of ["name", "protocols", "exposedMethods"]) {
      same(
        thrownBy(() => Base.extend({}, Object.defineProperty({}, key, { get: () => raise(n) }))),
        n,
      );
    }
    // A getter that runs as a class is registered may use that class.
    let reads = 0;
    class Reentrant extends NSObject {
      static ObjCExposedMethods = {
        get early() {
          if (++reads === 1) trail.push(Reentrant.new());
          return {};
        },
      };
      early() {}
    }
    trail = [];
    same(NSStringFromClass(Reentrant), NSStringFromClass(trail[0].class()));
  },
};

exports.run = allInside(module);
