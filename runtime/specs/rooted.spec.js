const helpers = require("./support/helpers.js");
const { abandoned, expectDeathOnceLetGo, inScope, isAlive, mode, nativelyOwned, peek } = helpers;
const { settle, watchStats, withRuntime } = helpers;

for (const [kind, Class] of inScope) {
  describe(`Rooted mode, with ${kind} objects,`, () => {
    if (mode !== "rooted") return;

    it("keeps a holder's whole graph", async () => {
      let inner;
      const outer = nativelyOwned(Class, (holder) => {
        inner = abandoned(BFTracked, (object) => (holder.deep = { list: [object] }));
        holder[0] = "indexed";
      });
      await settle();
      expect(peek(outer, (o) => [o.deep.list[0].serial, o[0]])).toEqual([inner, "indexed"]);
      await expectDeathOnceLetGo(outer);
      expect(isAlive(inner)).toBe(false);
    });

    it("demotes as a major collection starts, and promotes on a crossing", () => {
      const object = Class.new();
      const moved = watchStats();
      gc();
      expect(moved().demotions).toBeGreaterThanOrEqual(1);
      const { promotions } = moved();
      BFValues.kindOf(object);
      expect(moved().promotions).toBe(promotions + 1);
      expect(moved().resurrections).toBe(0);
    });

    it("promotes a weak wrapper whose object has gained an owner", async () => {
      const held = [];
      const serial = abandoned(Class, (object) => held.push(Object.assign(object, { note: 1 })));
      gc();
      held.length = 0;
      BFTracked.keep(serial);
      gc();
      expect(peek(serial, (object) => object.note)).toBe(1);
      await expectDeathOnceLetGo(serial);
    });

    it("reads the real count, never an override", () => {
      const serial = abandoned(Class.extend({ retainCount: () => 100 }));
      gc();
      expect(isAlive(serial)).toBe(false);
    });

    it("does not take another runtime's retain for an owner", async () => {
      await withRuntime((other) => {
        const serial = abandoned(Class);
        other.evaluate(`BFTracked.objectFor(${serial}); 0`);
        gc();
        other.evaluate("gc()");
        expect(isAlive(serial)).toBe(false);
      });
    });
  });
}
