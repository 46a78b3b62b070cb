// The classes of a bridge to Objective-C, and the ways in which an object crosses it.
/* exported fuzzObjcCrossings */
"use strict";

/**
 * @param {Record<string, any>} driver What driver.js lends it.
 * @returns {Record<string, any>}
 */
function fuzzObjcCrossings({ vocabulary, adapter, native, sight, held, lend, receiveArgument, progress, more }) {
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

  return {
    nameOf,
    create: (Class) => native.fuzzCreate(Class),
    copy: (target) => send(target, "copy"),

    /** @type {Record<string, (name: string) => any>} */
    classes: {
      plain: () => Base,
      extended: (name) => adapter.subclass(name, overrides(adapter.callSuper)),
      subclass(name) {
        const made = { [name]: class extends Base {} }[name];
        Object.assign(made.prototype, overrides(throughPrototype));
        return made;
      },
      typescript(name) {
        function Made(...rest) {
          return Base.apply(this, rest) || this;
        }
        Object.defineProperty(Made, "name", { value: name });
        __extends(Made, Base);
        Object.assign(Made.prototype, overrides(throughPrototype));
        return Made;
      },
    },

    /** @type {Record<string, (Class: any) => any>} */
    makers: {
      constructor: adapter.construct ?? ((Class) => new Class()),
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
}
