const helpers = require("./support/helpers.js");
const { Extended, abandoned, expectDeathOnceLetGo, isAlive, mode, nativelyOwned, peek } = helpers;
const { settle, turn, watchStats, withRuntime } = helpers;

describe("Resurrecting mode", () => {
  if (mode !== "resurrecting") return;

  it("re-arms a protected wrapper in each collection", async () => {
    const serial = nativelyOwned(Extended);
    const moved = watchStats();
    gc();
    gc();
    expect(moved().resurrections).toBeGreaterThanOrEqual(2);
    expect(BFTracked.countOf(serial)).toBe(2);
    await expectDeathOnceLetGo(serial);
  });

  it("protects until the last other owner lets go", () => {
    const serial = nativelyOwned(Extended);
    BFTracked.keep(serial);
    BFTracked.letGo(serial);
    gc();
    expect(BFTracked.countOf(serial)).toBe(2);
    BFTracked.letGo(serial);
    gc();
    expect(isAlive(serial)).toBe(false);
  });

  it("does not count another runtime's retain", async () => {
    await withRuntime((other) => {
      const serial = abandoned(Extended);
      other.evaluate(`var held = BFTracked.objectFor(${serial}); 0`);
      gc();
      expect(BFTracked.countOf(serial)).toBe(1);
    });
  });

  it("releases what only a resurrected wrapper reaches, which JavaScript still sees", async () => {
    let inner;
    const outer = nativelyOwned(Extended, (holder) => {
      inner = abandoned(BFTracked, (object) => (holder.inner = object));
    });
    gc();
    expect(isAlive(inner)).toBe(false);
    expect(() => peek(outer, (holder) => holder.inner.serial)).toThrowError(
      ReferenceError,
      /^The native object was released when its wrapper was garbage collected/,
    );
    await expectDeathOnceLetGo(outer);
  });

  it("keeps weak entries until the full collection after the one that retires", async () => {
    const finalized = [];
    const registry = new FinalizationRegistry((held) => finalized.push(held));
    const serial = abandoned(Extended, (object) => registry.register(object, "held"));
    await turn();
    gc();
    await turn();
    expect([isAlive(serial), finalized]).toEqual([false, []]);
    await settle();
    expect([finalized, registry.unregister({})]).toEqual([["held"], false]);
  });
});
