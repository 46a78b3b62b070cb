// The classes of a bridge to Objective-C, and the ways in which an object crosses it.
/* exported fuzzObjcCrossings */
"use strict";

/**
 * @param {Record<string, any>} driver What driver.js lends it.
 * @returns {Record<string, any>}
 */
function fuzzObjcCrossings({ vocabulary, adapter, native, sight, held, lend, receiveArgument, progress, reenter, more }) {
  const Base = adapter.FuzzObject;
  /** @type {(receiver: any, method: string, ...parameters: unknown[]) => any} */
  const send = adapter.send ?? ((receiver, method, ...parameters) => receiver[method](...parameters));
  /** @type {(target: any) => number} */
  const nameOf = (target) => send(target, "fuzzName");

  /** @param {(receiver: any, method: string) => any} callSuper */
  function overrides(callSuper) {
    const methods = {
      ...more?.overrides,
      initOverridden() {
        return callSuper(this, "initOverridden");
      },
      answer() {
        progress(() => "as the override was given its receiver");
        sight("receiver", nameOf(this), this);
        progress(() => "as the override called its super method");
        const inherited = callSuper(this, "answer");
        progress(() => `as the override returned ${inherited + vocabulary.overrideBonus}, its super method having given ${inherited}`);
        reenter();
        return inherited + vocabulary.overrideBonus;
      },
      /** @param {number} name */
      product(name) {
        sight("receiver", nameOf(this), this);
        return held(name);
      },
      /** @param {number} name */
      newProduct(name) {
        return methods.product.call(this, name);
      },
      runDeallocHook() {
        const name = nameOf(this);
        lend(name, this, callSuper(this, "runDeallocHook") !== 0);
        return 0;
      },
    };
    // The receiver of that one is lent, which only the rules for released wrappers provide for.
    if (!adapter.onReleasedAccess) delete methods.runDeallocHook;
    return methods;
  }
  /** @type {(receiver: any, method: string) => any} */
  const throughPrototype = (receiver, method) => Base.prototype[method].call(receiver);
  /** @type {(initializer: string) => (Class: any) => any} */
  const initializing = (initializer) => (Class) => send(send(Class, "alloc"), initializer);

  /** @type {Record<string, (Parent: any, name: string, methods: object) => any>} */
  const derive = {
    extended: (Parent, name, methods) =>
      Parent === Base ? adapter.subclass(name, methods) : Parent.extend(methods, { name }),
    subclass(Parent, name, methods) {
      const made = { [name]: class extends Parent {} }[name];
      Object.assign(made.prototype, methods);
      return made;
    },
    typescript(Parent, name, methods) {
      // Only `new` can call the constructor of a `class`, and so of whatever has one among its ancestors.
      function Made(...rest) {
        return Parent === Base ? Base.apply(this, rest) || this : Reflect.construct(Parent, rest, new.target ?? Made);
      }
      Object.defineProperty(Made, "name", { value: name });
      __extends(Made, Parent);
      Object.assign(Made.prototype, methods);
      return Made;
    },
  };

  // ---- Initializers ----

  /** @type {((receiver: any, inherited: () => any) => any) | undefined} What the next override is to do. */
  let plannedInit;

  /** @type {(receiver: any, inherited: () => any) => any} */
  function usualInit(receiver, inherited) {
    const result = inherited();
    const name = nameOf(receiver);
    if (name >= 0) sight("receiver", name, receiver);
    return result;
  }

  /** @type {Record<string, (name: number) => (receiver: any, inherited: () => any) => any>} */
  const scriptInits = {
    usual: () => usualInit,
    swapping: () => (receiver) => send(send(send(receiver, "class"), "alloc"), "init"),
    failing: () => (receiver, inherited) => (usualInit(receiver, inherited), null),
    substituting: (name) => () => {
      native.fuzzNameNext(vocabulary.nameless);
      return native.fuzzNamed(name);
    },
  };

  /** @type {(callSuper: (receiver: any, method: string) => any) => object} */
  const initOverride = (callSuper) => ({
    init() {
      const planned = plannedInit ?? usualInit;
      plannedInit = undefined;
      return planned(this, () => callSuper(this, "init"));
    },
  });

  // The class below the fixture's has the overrides that report. The last only passes some of them on.
  const hierarchies = new Map();
  /** @type {(kinds: string[], overridesInit: boolean, suffix: string, isLeaf?: boolean) => any} */
  function hierarchy(kinds, overridesInit, suffix, isLeaf = true) {
    const name = `Fuzz_${kinds.join("_")}${overridesInit ? "_init" : ""}${isLeaf ? "" : "_ancestor"}`;
    if (hierarchies.has(name)) return hierarchies.get(name);
    const Parent = kinds.length === 1 ? Base : hierarchy(kinds.slice(0, -1), false, suffix, false);
    /** @type {(receiver: any, method: string) => any} */
    const callParent = (receiver, method) => Parent.prototype[method].call(receiver);
    // The adapter's way starts from the receiver's own class, so it cannot serve an ancestor.
    const callSuper = isLeaf && Parent === Base && kinds[0] === "extended" ? adapter.callSuper : callParent;
    const methods = Parent === Base ? overrides(callSuper) : {
      answer() {
        return callSuper(this, "answer");
      },
    };
    const made = derive[kinds.at(-1)](Parent, name + suffix, { ...methods, ...(overridesInit && initOverride(callSuper)) });
    hierarchies.set(name, made);
    return made;
  }

  /** @type {Record<string, string[]>} */
  const ancestries = { none: [], mixed: ["typescript", "extended", "subclass"] };

  const crossings = {
    nameOf,

    /** @type {(name: number, choices: Record<string, string>, suffix: string) => any} */
    construct(name, { way, initializer, author, kind, ancestors }, suffix) {
      if (kind === "plain") return crossings.makers[way](Base);
      const Class = hierarchy([...(ancestries[ancestors] ?? [ancestors]), kind], author !== "native", suffix);
      plannedInit = author === "script" ? scriptInits[initializer](name) : undefined;
      return crossings.makers[way](Class);
    },
    create: (Class) => native.fuzzCreate(Class),
    copy: (target) => send(target, "copy"),

    /** @type {Record<string, (name: string) => any>} */
    classes: {
      plain: () => Base,
      extended: (name) => adapter.subclass(name, overrides(adapter.callSuper)),
      subclass: (name) => derive.subclass(Base, name, overrides(throughPrototype)),
      typescript: (name) => derive.typescript(Base, name, overrides(throughPrototype)),
    },

    /** @type {Record<string, (Class: any) => any>} */
    makers: {
      constructor: adapter.construct ?? ((Class) => new Class()),
      "named-arguments": (Class) => new Class({ number: 1 }),
      "alloc-init": initializing("init"),
      "class-new": (Class) => send(Class, "new"),
      "overridden-init": initializing("initOverridden"),
      "swapping-init": initializing("initSwapping"),
      "failing-init": initializing("initFailing"),
      result: (Class) => send(Class, "result"),
      "retained-result": (Class) => send(Class, "retainedResult"),
    },

    /** @type {Record<string, (name: number) => any>} */
    wrappers: {
      retained: (name) => native.fuzzNamedRetained(name),
      "shared-init": (name) => send(send(Base, "alloc"), "initSharing", name),
      copy: (name) => send(Base, "copyNamed", name),
      pointer: (name) => new Base(native.fuzzNamedPointer(name)),
      argument: (name) => receiveArgument(native.fuzzVisit, name),
      "out-parameter": (name) => adapter.receive((reference) => native.fuzzStore(name, reference, 0)),
    },
  };
  return crossings;
}
