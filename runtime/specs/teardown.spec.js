const helpers = require("./support/helpers.js");
const { abandoned, inBackground, isAlive, settle, turn, withRuntime } = helpers;

describe("Teardown", () => {
  beforeEach(async () => {
    await settle();
    TNSClearOutput();
  });

  it("refuses new entries, and stops the event loop", async () => {
    await withRuntime(async (other) => {
      other.evaluate(`setTimeout(() => TNSLog("timer"), 0);
          dispatch_async(dispatch_get_main_queue(), () => TNSLog("block"))`);
      other.shutDown();
      expect(other.evaluate("TNSLog('entry')")).toBeNull();
      await turn();
      expect(TNSGetOutput()).toBe("");
    });
  });

  it("disposes every wrapper, protected or not, and cycles too", async () => {
    const made = await withRuntime((other) =>
      other.evaluate(`var Class = BFTracked.extend({});
          var held = Class.new(), owned = Class.new(), cyclic = Class.new();
          BFTracked.keep(owned.serial);
          cyclic.child = Object.assign(Class.new(), { parent: cyclic });
          JSON.stringify([held.serial, owned.serial, cyclic.serial])`),
    );
    await turn();
    const serials = JSON.parse(made);
    expect(serials.map((serial) => BFTracked.countOf(serial))).toEqual([0, 1, 0]);
    BFTracked.letGo(serials[1]);
  });

  it("drains the release queue, on the runtime's thread", async () => {
    await withRuntime(async (other) => {
      const serial = Number(other.evaluate("BFTracked.new().serial"));
      const holder = BFTracked.new();
      holder.child = other;
      // One job of the other runtime, so that its drain cannot come between.
      await inBackground(() =>
        other.evaluate(`gc();
            BFTracked.objectFor(${holder.serial}).child.shutDown();
            TNSLog(BFTracked.fateOf(${serial}))`),
      );
      expect([TNSGetOutput(), BFTracked.fateOf(serial)]).toEqual(["alive", "died on main"]);
    });
  });

  it("may be asked for from one of the runtime's own callbacks", async () => {
    const holder = BFTracked.new();
    await withRuntime(async (other) => {
      holder.child = other;
      const serial = other.evaluate(`var held = BFTracked.new();
          setTimeout(() => BFTracked.objectFor(${holder.serial}).child.shutDown(), 0);
          held.serial`);
      await turn();
      await turn();
      expect([isAlive(Number(serial)), other.evaluate("1")]).toEqual([false, null]);
    });
  });

  it("leaves the bridge holding nothing of that runtime's", async () => {
    const count = () => {
      const { runtimes, retains, blocks, adapters, states } = BFTakeCensus();
      return { runtimes, retains, blocks, adapters, states };
    };
    const before = count();
    await withRuntime((other) =>
      other.evaluate(`var object = BFTracked.extend({}).new(), keeper = TNSObjCTypes.new();
          object.self = object;
          object.child = [object];
          keeper.methodRetainingBlock(() => keeper);`),
    );
    await settle();
    expect(count()).toEqual(before);
  });

  it("leaves another runtime on the thread in charge of its releases", async () => {
    const early = abandoned(BFTracked);
    await withRuntime((other) => other.evaluate("BFTracked.new().serial"));
    const late = abandoned(BFTracked);
    await inBackground(() => gc());
    expect([early, late].map((serial) => BFTracked.fateOf(serial))).toEqual([
      "died on main",
      "died on main",
    ]);
  });
});
