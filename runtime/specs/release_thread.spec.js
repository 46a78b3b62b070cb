const helpers = require("./support/helpers.js");
const { Extended, abandoned, expectDeathOnceLetGo, inBackground, isAlive, kinds, peek } = helpers;
const { settle, turn, watchStats } = helpers;

const fateOf = (serial) => BFTracked.fateOf(serial);

function fateAfterCollection(serial) {
  gc();
  return fateOf(serial);
}

for (const [kind, Class] of kinds) {
  describe(`The release of ${kind} objects`, () => {
    beforeEach(settle);

    it("is handed to the runtime's thread by a background collection", async () => {
      const serial = abandoned(Class);
      const moved = watchStats();
      expect(await inBackground(() => fateAfterCollection(serial))).toBe("alive");
      expect([fateOf(serial), moved().queuedReleases]).toEqual(["died on main", 1]);
    });

    it("is handed over by an explicit release, which retires the wrapper at once", async () => {
      const object = Class.new();
      const { serial } = object;
      const seen = await inBackground(() => {
        __releaseNativeCounterpart(object);
        return [String(object).startsWith("[released "), BFTracked.countOf(serial)];
      });
      expect([seen, fateOf(serial)]).toEqual([[true, 1], "died on main"]);
    });

    it("stays on the collecting thread if the wrapper was made in the background", async () => {
      const moved = watchStats();
      const fate = await inBackground(() => fateAfterCollection(abandoned(Class)));
      expect([fate, moved().queuedReleases]).toEqual(["died where it was born", 0]);
    });

    it("happens on the runtime's thread if that collects", async () => {
      const serial = await inBackground(() => abandoned(Class));
      expect(fateAfterCollection(serial)).toBe("died on main");
    });

    it("is not bound to the runtime's thread by a later crossing", async () => {
      const serial = await inBackground(() => abandoned(Class));
      peek(serial, (object) => BFValues.kindOf(object));
      await turn();
      expect(await inBackground(() => fateAfterCollection(serial))).not.toMatch(/alive|main/);
    });

    it("is decided afresh for a fresh wrapper", async () => {
      const serial = Class.make();
      peek(serial, __releaseNativeCounterpart);
      const fate = await inBackground(() => {
        peek(serial, () => BFTracked.letGo(serial));
        return fateAfterCollection(serial);
      });
      expect(fate).toBe("died elsewhere");
    });

    it("is taken over by a new wrapper, which stays home-bound", async () => {
      const serial = abandoned(Class);
      const held = [];
      await inBackground(() => {
        gc();
        held.push(BFTracked.objectFor(serial));
      });
      await turn();
      expect(BFTracked.countOf(serial)).toBe(1);
      held.length = 0;
      expect(await inBackground(() => fateAfterCollection(serial))).toBe("alive");
      expect(fateOf(serial)).toBe("died on main");
    });
  });
}

describe("The release queue", () => {
  beforeEach(settle);

  it("protects a taken-over object that native code retained meanwhile", async () => {
    const serial = abandoned(Extended);
    await inBackground(() => {
      gc();
      BFTracked.keep(serial);
      peek(serial, (object) => (object.note = "kept"));
      gc();
    });
    await settle();
    expect(peek(serial, (object) => object.note)).toBe("kept");
    await expectDeathOnceLetGo(serial);
  });

  it("drains a batch in one task, in the order posted", async () => {
    const serials = [abandoned(BFTracked), abandoned(BFTracked)];
    const seen = [];
    const look = () =>
      dispatch_async(dispatch_get_main_queue(), () => seen.push(serials.map(isAlive)));
    await inBackground(() => {
      look();
      gc();
      look();
    });
    expect(seen).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  it("lets a release in the drain wrap another that is pending", async () => {
    const held = [];
    let serials = [];
    const Class = BFTracked.extend({
      willDie() {
        const other = serials.find((serial) => serial !== this.serial);
        if (held.length === 0 && isAlive(other)) held.push(BFTracked.objectFor(other));
      },
    });
    serials = [abandoned(Class), abandoned(Class)];
    await inBackground(() => gc());
    expect(serials.map((serial) => BFTracked.countOf(serial)).sort()).toEqual([0, 1]);
    expect(isAlive(held[0].serial)).toBe(true);
  });

  it("hands over the release of a native block", async () => {
    const serial = BFTracked.make();
    peek(serial, (object) => {
      BFValues.newBlockOwning(object);
      __releaseNativeCounterpart(object);
    });
    BFTracked.letGo(serial);
    expect(await inBackground(() => fateAfterCollection(serial))).toBe("alive");
    expect(fateOf(serial)).toBe("died on main");
  });
});

describe("Releases after a collection", () => {
  it("may collect again from -dealloc, and do not nest", () => {
    let depth = 0;
    let deepest = 0;
    const Class = BFTracked.extend({
      willDie() {
        deepest = Math.max(deepest, ++depth);
        gc();
        depth--;
      },
    });
    const serials = [1, 2, 3].map(() => abandoned(Class));
    gc();
    expect([serials.some(isAlive), deepest]).toEqual([false, 1]);
  });

  it("happen by the next native call if allocation caused the collection", () => {
    gc();
    const serial = abandoned(BFTracked);
    const moved = watchStats();
    const ballast = [];
    for (let i = 0; moved().collected === 0; i++) ballast[i % 64] = new Array(100_000).fill(i);
    expect(isAlive(serial)).toBe(false);
  });
});
