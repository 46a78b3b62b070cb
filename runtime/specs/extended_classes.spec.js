const helpers = require("./support/helpers.js");
const { abandoned, expectDeathOnceLetGo, inBackground, isAlive, nativelyOwned, peek } = helpers;
const { settle, turn, withRuntime } = helpers;

// What TypeScript emits for a subclass.
function typeScriptClass(Base, define) {
  __extends(BFTypeScript, Base);
  function BFTypeScript() {
    return (Base !== null && Base.apply(this, arguments)) || this;
  }
  define(BFTypeScript);
  return BFTypeScript;
}

const ways = {
  "extend()": () =>
    BFTracked.extend({
      compute(number) {
        return BFTracked.prototype.compute.call(this, number) * 10;
      },
    }),
  "__extends()": () =>
    typeScriptClass(BFTracked, (Class) => {
      Class.prototype.compute = function (number) {
        return BFTracked.prototype.compute.call(this, number) * 10;
      };
    }),
  "class syntax": () =>
    class BFClassSyntax extends BFTracked {
      compute(number) {
        return super.compute(number) * 10;
      }
    },
};

for (const [way, define] of Object.entries(ways)) {
  describe(`A class made with ${way}`, () => {
    let Class;
    beforeAll(() => {
      Class = define();
    });

    it("is a real subclass", () => {
      for (const object of [new Class(), Class.new(), Class.alloc().init()]) {
        expect(object instanceof Class).toBe(true);
        expect(object.isKindOfClass(BFTracked)).toBe(true);
        expect(object.isMemberOfClass(BFTracked)).toBe(false);
        expect(object.class()).toBe(Class);
        expect(object.retainCount()).toBe(1);
      }
    });

    it("overrides for native callers, and reaches the superclass", () => {
      expect(BFTracked.askToCompute(new Class(), 1)).toBe(20);
      expect(BFTracked.askToCompute(new BFTracked(), 1)).toBe(2);
    });

    it("has instances that keep their properties while native code owns them", async () => {
      const serial = nativelyOwned(Class, (object) => (object.note = way));
      await settle();
      expect(peek(serial, (object) => [object.note, object.compute(1)])).toEqual([way, 20]);
      await expectDeathOnceLetGo(serial);
    });
  });
}

describe("Extended classes", () => {
  it("take the given name, or the first free suffix", () => {
    const names = [0, 1, 2].map(() =>
      BFValues.classNameOf(NSObject.extend({}, { name: "BFTaken" }).new()),
    );
    expect(names).toEqual(["BFTaken", "BFTaken1", "BFTaken2"]);
  });

  it("adopt protocols, whose methods they implement", () => {
    const Class = NSObject.extend({ compute: (n) => -n }, { protocols: [BFComputing] });
    expect(Class.conformsToProtocol(BFComputing)).toBe(true);
    expect(BFTracked.askToCompute(Class.new(), 4)).toBe(-4);
  });

  const signature = { returns: interop.types.int32, params: [interop.types.int32] };

  it("expose further methods", () => {
    const Class = NSObject.extend(
      { "compute:": (n) => n * n },
      { exposedMethods: { "compute:": signature } },
    );
    expect(BFTracked.askToCompute(Class.new(), 4)).toBe(16);
  });

  it("read ObjCExposedMethods and ObjCProtocols at first use", () => {
    const Class = typeScriptClass(NSObject, () => {});
    Class.prototype["compute:"] = (n) => n + 100;
    Class.ObjCExposedMethods = { "compute:": signature };
    Class.ObjCProtocols = [NSCopying];
    expect(BFTracked.askToCompute(Class.new(), 4)).toBe(104);
    expect(Class.conformsToProtocol(NSCopying)).toBe(true);
  });

  it("override properties", () => {
    const written = [];
    const object = TNSApi.extend({
      get property() {
        return 7;
      },
      set property(value) {
        written.push(value);
      },
    }).new();
    object.setValueForKey(3, "property");
    expect([object.valueForKey("property"), written]).toEqual([7, [3]]);
  });

  it("run overrides on the caller's thread", async () => {
    const object = BFTracked.extend({ compute: () => Number(NSThread.isMainThread) }).new();
    expect(BFTracked.askToCompute(object, 0)).toBe(1);
    expect(await inBackground(() => BFTracked.askToCompute(object, 0))).toBe(0);
  });

  it("honour the ownership convention of a selector", async () => {
    const product = BFTracked.new();
    const factory = BFTracked.extend({ product: () => product, newProduct: () => product }).new();
    for (const adopt of ["adoptProduct", "adoptNewProduct"]) {
      factory[adopt]();
      await turn();
      expect(product.retainCount()).withContext(adopt).toBe(2);
    }
  });

  it("override init", async () => {
    const Class = BFTracked.extend({
      init() {
        const self = BFTracked.prototype.init.call(this);
        self.ready = true;
        return self;
      },
    });
    const objects = [new Class(), Class.new(), Class.alloc().init()];
    await turn();
    for (const object of objects) expect([object.ready, object.retainCount()]).toEqual([true, 1]);
  });

  it("are used by a wrapper of an instance that native code made", async () => {
    const serial = ways["extend()"]().make();
    expect(peek(serial, (object) => object.compute(2))).toBe(30);
    await expectDeathOnceLetGo(serial);
  });

  it("lend -dealloc a receiver without a retain, and release it afterwards", () => {
    let lent;
    let during;
    const Class = BFTracked.extend({
      willDie() {
        lent = this;
        during = this.serial;
      },
    });
    const serial = abandoned(Class);
    gc();
    expect([during, isAlive(serial)]).toEqual([serial, false]);
    expect(() => lent.serial).toThrowError(ReferenceError, /The native object was deallocated/);
  });

  it("return zeroes, and only count references, once their runtime is gone", async () => {
    const serial = await withRuntime((other) => {
      const made = Number(other.evaluate("BFTracked.extend({ compute: () => 9 }).make()"));
      expect(peek(made, (object) => BFTracked.askToCompute(object, 1))).toBe(9);
      return made;
    });
    await turn();
    expect(peek(serial, (object) => BFTracked.askToCompute(object, 1))).toBe(0);
    const count = BFTracked.countOf(serial);
    BFTracked.keep(serial);
    expect(BFTracked.countOf(serial)).toBe(count + 1);
    BFTracked.letGo(serial);
    await expectDeathOnceLetGo(serial);
  });
});

describe("The super alias", () => {
  const Class = BFTracked.extend({
    compute(number) {
      return this.super.compute(number) + 100;
    },
  });

  it("reaches the superclass", () => {
    expect(BFTracked.askToCompute(Class.new(), 1)).toBe(102);
  });

  it("keeps its receiver alive", async () => {
    let alias;
    const serial = abandoned(Class, (object) => (alias = object.super));
    await settle();
    expect([isAlive(serial), alias.compute(1)]).toEqual([true, 2]);
    alias = null;
    await settle();
    expect(isAlive(serial)).toBe(false);
  });

  it("shares its receiver's released state", () => {
    const object = Class.new();
    const alias = object.super;
    __releaseNativeCounterpart(object);
    expect(() => alias.compute(1)).toThrowError(ReferenceError);
  });
});
