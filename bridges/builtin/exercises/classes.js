// The usual forms of an extended class. `subclasses` combines them freely.
"use strict";

const { same } = require("./support/checks.js");

/** @param {number} n */
exports.run = (n) => {
  const { int32, id } = interop.types;
  const Exposing = NSObject.extend(
    {
      get description() {
        return `described ${n}`;
      },
      "twice:": (number) => 2 * number,
      "echo:": (object) => object,
      copyWithZone: () => NSObject.new(),
      init() {
        this.initialized = n;
        return this.super.init();
      },
    },
    {
      name: "FuzzExposing",
      protocols: [NSCopying],
      exposedMethods: { "twice:": { returns: int32, params: [int32] }, "echo:": { returns: id, params: [id] } },
    },
  );
  const instance = Exposing.new();
  same(Exposing.alloc().init().initialized, n);
  same(instance.conformsToProtocol(NSCopying), true);
  same(instance.respondsToSelector("twice:"), true);
  same(instance.performSelectorWithObject("echo:", n), n);
  same(instance.valueForKey("description"), `described ${n}`);
  same(instance.copy().retainCount(), 1);
  same(instance.class(), Exposing);
  same(instance.superclass, NSObject);
  class Declared extends NSObject {
    static ObjCProtocols = [NSLocking];
    static ObjCExposedMethods = { answer: { returns: id, params: [] } };
    answer() {
      return n;
    }
  }
  same(new Declared().performSelector("answer"), n);
  const Accessing = FuzzObject.extend({
    get number() {
      return this.super.number ^ 1;
    },
    set number(number) {
      this.super.number = number;
    },
  });
  const accessing = Accessing.new();
  accessing.setValueForKey(n, "number");
  same(accessing.valueForKey("number"), n ^ 1);
};
