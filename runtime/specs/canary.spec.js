const helpers = require("./support/helpers.js");
const { Extended, abandoned, expectDeathOnceLetGo, inScope, isAlive, mode } = helpers;
const { nativelyOwned, peek, settle, turn, watchStats } = helpers;

// What `look` sees in the wrapper that follows the one that `prepare` was given.
async function inNextWrapper(Class, prepare, look) {
  const serial = nativelyOwned(Class, prepare);
  await turn();
  gc();
  expect(BFTracked.countOf(serial)).withContext("count without a wrapper").toBe(1);
  const seen = peek(serial, look);
  BFTracked.letGo(serial);
  return seen;
}

for (const [kind, Class] of inScope) {
  describe(`Canary state of ${kind} objects`, () => {
    if (mode !== "canary") return;

    // V8 takes other paths once a site has run some ten times.
    it("keeps class fields, and writes that come from another object, from warm code too", () => {
      class WithFields extends Class {
        field = 1;
      }
      const serials = Array.from({ length: 40 }, () => {
        const object = new WithFields();
        object.field++;
        Reflect.set({}, "reflected", 3, object);
        BFTracked.keep(object.serial);
        return object.serial;
      });
      gc();
      const plain = { writable: true, enumerable: true, configurable: true };
      for (const serial of serials) {
        expect(BFTracked.countOf(serial)).withContext("count without a wrapper").toBe(1);
        expect(peek(serial, Object.getOwnPropertyDescriptors)).toEqual({
          field: { value: 2, ...plain },
          reflected: { value: 3, ...plain },
        });
        BFTracked.letGo(serial);
      }
    });

    it("mirrors writes, definitions and deletions", async () => {
      const symbol = Symbol("key");
      const getter = () => "computed";
      const descriptors = await inNextWrapper(
        Class,
        (object) => {
          Object.assign(object, { written: 1, deleted: 2, [symbol]: 3 });
          object.written = 4;
          delete object.deleted;
          Object.defineProperty(object, "hidden", { value: 5 });
          Object.defineProperty(object, "accessor", { get: getter, configurable: true });
        },
        Object.getOwnPropertyDescriptors,
      );
      const ordinary = { writable: true, enumerable: true, configurable: true };
      expect(descriptors).toEqual({
        written: { value: 4, ...ordinary },
        hidden: { value: 5, writable: false, enumerable: false, configurable: false },
        accessor: { get: getter, set: undefined, enumerable: false, configurable: true },
        [symbol]: { value: 3, ...ordinary },
      });
    });

    it("is made at the first write, and ends with the object", async () => {
      await settle();
      const moved = watchStats();
      const serial = nativelyOwned(Class, (object) => object.absent);
      expect(moved().canaryStates).toBe(0);
      peek(serial, (object) => void Object.assign(object, { a: 1, b: 2 }));
      expect([moved().canaryStates, moved().canaryInterceptedWrites]).toEqual([1, 2]);
      await expectDeathOnceLetGo(serial);
      expect(moved().canaryNativeDeaths).toBe(1);
    });

    it("leaves out writes that reach an inherited accessor", async () => {
      const moved = watchStats();
      const keys = await inNextWrapper(Class, (object) => (object.child = "text"), Object.keys);
      expect([keys, moved().canaryStates]).toEqual([[], 0]);
    });

    it("leaves out indexed properties", async () => {
      const write = (object) => (object[0] = "indexed");
      expect(await inNextWrapper(Class, write, (object) => object[0])).toBeUndefined();
    });

    it("refuses freezing and sealing", () => {
      expect(() => Object.freeze(Class.new())).toThrowError(TypeError);
      expect(() => Object.seal(Class.new())).toThrowError(TypeError);
    });

    it("lasts when it leads back to its own object", async () => {
      const serial = abandoned(Class, (object) => (object.indirect = { object }));
      await settle();
      expect(isAlive(serial)).toBe(true);
      peek(serial, (object) => delete object.indirect);
      await settle();
      expect(isAlive(serial)).toBe(false);
    });
  });

  describe(`Canary weak collections with ${kind} keys`, () => {
    if (mode !== "canary") return;

    it("make a key on insertion, never on a lookup", () => {
      const [object, map, set] = [Class.new(), new WeakMap(), new WeakSet()];
      const moved = watchStats();
      const found = [map.get(object), map.has(object), map.delete(object), set.has(object)];
      expect([found, moved().canaryStates]).toEqual([[undefined, false, false, false], 0]);
      expect(map.set(object, 1)).toBe(map);
      expect([moved().canaryStates, object.retainCount()]).toEqual([1, 1]);
      expect(Reflect.ownKeys(object)).toEqual([]);
    });

    it("take iterables, and delete through a later wrapper", async () => {
      let map, set;
      const seen = await inNextWrapper(
        Class,
        (object) => {
          map = new WeakMap([[object, "value"]]);
          set = new WeakSet([object]);
        },
        (o) => [map.get(o), map.delete(o), map.has(o), set.delete(o), set.has(o)],
      );
      expect(seen).toEqual(["value", true, false, true, false]);
    });

    it("deref to a new wrapper", async () => {
      let reference;
      const serial = nativelyOwned(Class, (object) => (reference = new WeakRef(object)));
      await settle();
      expect(BFTracked.countOf(serial)).toBe(1);
      expect((() => reference.deref().serial)()).toBe(serial);
      await expectDeathOnceLetGo(serial);
      expect(reference.deref()).toBeUndefined();
    });

    it("key unregister tokens the same way", async () => {
      const registry = new FinalizationRegistry(() => {});
      const target = {};
      const register = (token) => registry.register(target, "held", token);
      const unregister = (token) => registry.unregister(token);
      expect(await inNextWrapper(Class, register, unregister)).toBe(true);
    });

    it("pass other keys through, Proxies included", () => {
      const object = Class.new();
      const [plain, proxy] = [{}, new Proxy(object, {})];
      const map = new WeakMap().set(plain, 1).set(proxy, 2);
      expect([map.get(plain), map.get(proxy), map.has(object)]).toEqual([1, 2, false]);
      expect(new WeakRef(proxy).deref() === proxy).toBe(true);
      expect(() => map.set(1, 1)).toThrowError(TypeError);
    });
  });
}

describe("Canary mode", () => {
  it("is the only one that replaces the weak builtins", () => {
    for (const builtin of [WeakMap, WeakSet, WeakRef, FinalizationRegistry]) {
      const isSubclass = Object.getPrototypeOf(builtin.prototype) !== Object.prototype;
      expect(isSubclass).toBe(mode === "canary");
    }
  });

  if (mode !== "canary") return;

  it("does not keep #private fields", async () => {
    class BFPrivate extends Extended {
      #secret = 1;
      static secretOf = (object) => (#secret in object ? object.#secret : null);
    }
    const serial = (() => new BFPrivate().serial)();
    BFTracked.keep(serial);
    expect(peek(serial, BFPrivate.secretOf)).toBe(1);
    gc();
    expect(peek(serial, BFPrivate.secretOf)).toBeNull();
    await expectDeathOnceLetGo(serial);
  });

  it("shows the state to -dealloc, where deref gives nothing", async () => {
    let reference, seen;
    const Class = BFTracked.extend({
      willDie() {
        seen = [this.note, reference.deref() === undefined];
      },
    });
    const serial = nativelyOwned(Class, (object) => {
      object.note = "kept";
      reference = new WeakRef(object);
    });
    await settle();
    BFTracked.letGo(serial);
    expect(seen).toEqual(["kept", true]);
  });

  it("keeps its keys from scripts that patch the builtins", () => {
    const builtin = Object.getPrototypeOf(WeakMap.prototype);
    const set = spyOn(builtin, "set").and.callThrough();
    const object = Extended.new();
    new WeakMap().set(object, 1);
    expect(set.calls.count()).toBe(0);
  });
});
