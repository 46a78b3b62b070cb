// The classes of a bridge to GObject, and the ways in which an object crosses it.
/* exported fuzzGobjectCrossings */
"use strict";

/**
 * @param {Record<string, any>} driver What driver.js lends it.
 * @returns {Record<string, any>}
 */
function fuzzGobjectCrossings({ vocabulary, adapter, native, sight, held, receiveArgument }) {
  const { FuzzLink: Fuzz, FuzzObject } = adapter;
  /** @type {(target: any) => number} */
  const nameOf = (target) => target.label();
  const typeNames = new Map([[FuzzObject, "FuzzObject"]]);

  const overrides = {
    answer() {
      sight("receiver", nameOf(this), this);
      return (adapter.callSuper?.(this, "answer") ?? nameOf(this)) + vocabulary.overrideBonus;
    },
    /** @param {number} name */
    product(name) {
      sight("receiver", nameOf(this), this);
      return held(name);
    },
    /** @param {number} name */
    gift(name) {
      return overrides.product.call(this, name);
    },
  };

  return {
    nameOf,
    create: (Class) => Fuzz.create(typeNames.get(Class)),
    listen: (source, handler) => source.connect("fired", handler),

    /** @type {Record<string, (name: string) => any>} */
    classes: {
      plain: () => FuzzObject,
      extended(name) {
        const made = adapter.subclass(name, overrides);
        typeNames.set(made, name);
        return made;
      },
    },

    /** @type {Record<string, (Class: any) => any>} */
    makers: {
      constructor: adapter.construct ?? ((Class) => new Class()),
      result: (Class) => Fuzz.floating(typeNames.get(Class)),
      "retained-result": (Class) => Fuzz.fresh(typeNames.get(Class)),
    },

    /** @type {Record<string, (name: number) => any>} */
    wrappers: {
      retained: (name) => native.fuzzNamedRetained(name),
      argument: (name) => receiveArgument(native.fuzzVisit, name),
      "retained-argument": (name) => receiveArgument((...rest) => Fuzz.bestow(...rest), name),
      "out-parameter": (name) => Fuzz.store(name),
      "retained-out-parameter": (name) => Fuzz.deliver(name),
    },
  };
}
