const { abandoned, isAlive, kinds, nativelyOwned, peek, turn } = require("./support/helpers.js");

for (const [kind, Class] of kinds) {
  describe(`Ownership of ${kind} objects`, () => {
    it("holds one retain, however the object was made", () => {
      for (const object of [Class.alloc().init(), Class.new(), new Class()]) {
        expect(object instanceof Class).toBe(true);
        expect(object.retainCount()).toBe(1);
      }
    });

    it("keeps one wrapper and one retain, however often the object crosses", async () => {
      const object = Class.new();
      for (let i = 0; i < 3; i++) expect(BFValues.echo(object)).toBe(object);
      await turn();
      expect(object.retainCount()).toBe(1);
    });

    it("retains an object that native code made", () => {
      const serial = Class.make();
      expect(peek(serial, (object) => object.retainCount())).toBe(2);
      BFTracked.letGo(serial);
    });

    it("keeps an object as long as JavaScript holds its wrapper", () => {
      const object = Class.new();
      gc();
      expect(BFTracked.countOf(object.serial)).toBe(1);
    });

    it("releases an object in the first full collection after that", () => {
      const serial = abandoned(Class);
      gc();
      expect(BFTracked.fateOf(serial)).toBe("died on main");
    });

    it("allocates only when a method is called on the placeholder", () => {
      const placeholder = Class.alloc();
      const first = placeholder.init();
      expect(first).not.toBe(placeholder);
      expect(first.retainCount()).toBe(1);
    });

    it("consumes a +1 result that already has a wrapper", () => {
      const object = Class.new();
      expect(object.copy()).toBe(object);
      expect(Class.alloc().initAs(object.serial)).toBe(object);
      expect(object.retainCount()).toBe(1);
      expect(object.mutableCopy().retainCount()).toBe(1);
    });

    it("gives null for an initializer that fails, whose receiver is gone", () => {
      const before = Class.new().serial;
      expect(Class.alloc().initFailing()).toBeNull();
      expect(isAlive(before + 1)).toBe(false);
    });

    it("changes no count for a pointer, or for construction from it", () => {
      const object = Class.new();
      const pointer = interop.handleof(object);
      expect(pointer instanceof interop.Pointer).toBe(true);
      expect(new Class(pointer)).toBe(object);
      expect(object.retainCount()).toBe(1);
    });

    it("retains for a wrapper made from a pointer", () => {
      const serial = nativelyOwned(Class);
      const pointer = peek(serial, (object) => interop.handleof(object));
      peek(serial, __releaseNativeCounterpart);
      expect(new Class(pointer).retainCount()).toBe(2);
      BFTracked.letGo(serial);
    });

    it("releases explicitly at once", () => {
      const object = Class.new();
      const { serial } = object;
      __releaseNativeCounterpart(object);
      expect(isAlive(serial)).toBe(false);
    });

    it("gives up only its own retain in an explicit release", () => {
      const serial = nativelyOwned(Class);
      const first = BFTracked.objectFor(serial);
      __releaseNativeCounterpart(first);
      expect(BFTracked.countOf(serial)).toBe(1);
      expect(() => first.serial).toThrowError(ReferenceError);
      expect(BFTracked.objectFor(serial) === first).toBe(false);
      BFTracked.letGo(serial);
    });

    it("keeps a newer wrapper's entry when a released one is collected", () => {
      const serial = nativelyOwned(Class);
      peek(serial, __releaseNativeCounterpart);
      const second = BFTracked.objectFor(serial);
      BFTracked.letGo(serial);
      gc();
      expect(BFTracked.objectFor(serial)).toBe(second);
      expect(second.retainCount()).toBe(1);
    });
  });
}

describe("Ownership", () => {
  it("allocates nothing for a bare alloc()", () => {
    gc();
    TNSClearOutput();
    (() => void TNSAllocLog.alloc())();
    gc();
    expect(TNSGetOutput()).toBe("");
  });

  it("consumes results that are declared or named as retained", () => {
    expect(TNSReturnsRetained.methodReturnsNSRetained().retainCount()).toBe(1);
    expect(TNSReturnsRetained.newNSObjectMethod().retainCount()).toBe(1);
  });

  it("consumes a +1 result that becomes a primitive", () => {
    const text = NSMutableString.alloc().initWithString("long enough to be a heap object");
    expect(BFValues.copyOf(text)).toBe("long enough to be a heap object");
    expect(text.retainCount()).toBe(1);
  });

  it("takes the other object that an initializer returns", () => {
    const object = TNSClassWithPlaceholder.alloc().init();
    expect([object.description, object.retainCount()]).toEqual(["real", 1]);
  });
});

describe("__releaseNativeCounterpart", () => {
  it("ignores classes, structs and blocks", () => {
    const point = CGPointMake(1, 2);
    const block = TNSObjCTypes.new().methodWithBlockScope(1);
    for (const value of [BFValues, point, block]) __releaseNativeCounterpart(value);
    expect([BFValues.clash(), point.y, block(1, 1, 1)]).toEqual([0, 2, 4]);
  });

  it("counts its arguments", () => {
    expect(() => __releaseNativeCounterpart(1, 2, 3)).toThrowError(
      'Actual arguments count: "3". Expected: "1".',
    );
  });

  it("refuses what is not a wrapper", () => {
    for (const value of [0, "text", null, undefined, {}, [1, 2]]) {
      expect(() => __releaseNativeCounterpart(value)).toThrowError(
        `${value} is an object which is not a native wrapper.`,
      );
    }
  });

  it("refuses a second release", () => {
    const object = NSObject.new();
    __releaseNativeCounterpart(object);
    expect(() => __releaseNativeCounterpart(object)).toThrowError(
      / is an object which is not a native wrapper\.$/,
    );
  });
});
