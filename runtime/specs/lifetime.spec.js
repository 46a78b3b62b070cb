const helpers = require("./support/helpers.js");
const { abandoned, expectDeathOnceLetGo, inBackground, inScope, isAlive, mode } = helpers;
const { nativelyOwned, outOfScope, peek, settle, turn } = helpers;

const noteOf = (serial) => peek(serial, (object) => object.note);
const writeNote = (object) => void (object.note = "kept");

for (const [kind, Class] of inScope) {
  describe(`An in-scope ${kind} object that native code owns`, () => {
    for (const [how, collect] of Object.entries({
      "full collections": settle,
      "young collections": () => [1, 2, 3].forEach(() => gc({ type: "minor" })),
      "a background collection": () => inBackground(() => gc()),
    })) {
      it(`keeps its properties through ${how}`, async () => {
        const serial = nativelyOwned(Class, writeNote);
        await collect();
        expect(noteOf(serial)).toBe("kept");
        await expectDeathOnceLetGo(serial);
      });
    }

    it("keeps them when it had its owner before its wrapper", async () => {
      const serial = Class.make();
      peek(serial, writeNote);
      await settle();
      expect(noteOf(serial)).toBe("kept");
      await expectDeathOnceLetGo(serial);
    });

    it("keeps them when another thread retains it, without waiting for the Locker", () => {
      const serial = abandoned(Class, writeNote);
      BFTracked.keepOnAnotherThread(serial);
      gc();
      expect(noteOf(serial)).toBe("kept");
      BFTracked.letGoOnAnotherThread(serial);
      gc();
      expect(isAlive(serial)).toBe(false);
    });

    it("keeps them when its owners change between collections", async () => {
      const serial = nativelyOwned(Class, writeNote);
      for (let round = 0; round < 3; round++) {
        gc();
        peek(serial, (object) => {
          BFTracked.letGo(serial);
          BFTracked.keep(object.serial);
        });
      }
      expect(noteOf(serial)).toBe("kept");
      await expectDeathOnceLetGo(serial);
    });

    it("keeps them in an NSMutableArray", async () => {
      const array = NSMutableArray.new();
      const serial = abandoned(Class, (object) => {
        writeNote(object);
        array.addObject(object);
      });
      await settle();
      expect(noteOf(serial)).toBe("kept");
      array.removeAllObjects();
      await settle();
      expect(isAlive(serial)).toBe(false);
    });

    it("keeps its weak entries", async () => {
      const [map, set, finalized] = [new WeakMap(), new WeakSet(), []];
      const registry = new FinalizationRegistry((held) => finalized.push(held));
      let reference;
      const serial = nativelyOwned(Class, (object) => {
        map.set(object, "value");
        set.add(object);
        reference = new WeakRef(object);
        registry.register(object, "held");
      });
      await settle();
      expect(peek(serial, (o) => [map.get(o), set.has(o), reference.deref() === o])).toEqual([
        "value",
        true,
        true,
      ]);
      expect(finalized).toEqual([]);
      await expectDeathOnceLetGo(serial);
      expect([reference.deref(), finalized, registry.unregister({})]).toEqual([
        undefined,
        ["held"],
        false,
      ]);
    });

    it("has a cycle through a native retain collected only by resurrection", async () => {
      let inner;
      const outer = abandoned(Class, (object) => {
        inner = abandoned(Class, (child) => {
          object.child = child;
          child.parent = object;
        });
      });
      await settle();
      const lasts = mode !== "resurrecting";
      expect([isAlive(outer), isAlive(inner)]).toEqual([lasts, lasts]);
    });
  });
}

for (const [kind, Class] of outOfScope) {
  describe(`An out-of-scope ${kind} object`, () => {
    it("loses its properties and weak entries with its wrapper", async () => {
      const map = new WeakMap();
      let reference;
      const serial = nativelyOwned(Class, (object) => {
        writeNote(object);
        map.set(object, 1);
        reference = new WeakRef(object);
      });
      await turn();
      gc();
      expect(BFTracked.countOf(serial)).toBe(1);
      gc();
      expect(reference.deref()).toBeUndefined();
      expect(peek(serial, (object) => [object.note, map.has(object)])).toEqual([undefined, false]);
      await expectDeathOnceLetGo(serial);
    });
  });
}

describe("The lifetime mode", () => {
  it("belongs to a runtime, not to the process", () => {
    for (const expected of ["rooted/all", "canary/extended"]) {
      const other = BFRuntime.alloc().initWithModeScope(...expected.split("/"));
      const actual = other.evaluate(`["Mode", "Scope"]
          .map((key) => require("ns:runtime").getConfig("wrapperLifetime" + key)).join("/")`);
      other.shutDown();
      expect(actual).toBe(expected);
    }
    expect(require("ns:runtime").getConfig("wrapperLifetimeMode")).toBe(mode);
  });
});
