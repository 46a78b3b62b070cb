const helpers = require("./support/helpers.js");
const { abandoned, backgroundQueue, inBackground, isAlive, settle, turn, withRuntime } = helpers;

// The serial number of an object that only a function holds, which `use` is given.
function heldByFunction(use) {
  return abandoned(BFTracked, (object) => use(() => TNSLog(`serial ${object.serial}`)));
}

describe("A JavaScript function as a block", () => {
  beforeEach(() => TNSClearOutput());

  it("takes arguments and returns a result", () => {
    expect(BFValues.applyTo((number) => number * 2, 21)).toBe(42);
  });

  it("serves Foundation's enumerations, which it can stop", () => {
    const seen = [];
    NSArray.arrayWithArray(["a", "b", "c"]).enumerateObjectsUsingBlock((element, index, stop) => {
      seen.push([element, index]);
      if (index === 1) stop.value = true;
    });
    NSDictionary.dictionaryWithDictionary({ key: 1 }).enumerateKeysAndObjectsUsingBlock((k, v) =>
      seen.push([k, v]),
    );
    expect(seen).toEqual([
      ["a", 0],
      ["b", 1],
      ["key", 1],
    ]);
  });

  it("returns as the same function", () => {
    const callback = () => {};
    expect(TNSObjCTypes.new().methodWithBlock(callback)).toBe(callback);
  });

  it("is one block while that lives", () => {
    const callback = () => {};
    expect(BFValues.isBlockSameAs(callback, callback)).toBe(true);
    expect(BFValues.isBlockSameAs(callback, () => {})).toBe(false);
  });

  it("is autoreleased, and can be made again", async () => {
    const before = BFTakeCensus().blocks;
    const increment = (number) => number + 1;
    for (let round = 0; round < 2; round++) {
      expect(BFValues.applyTo(increment, round)).toBe(round + 1);
      expect(BFTakeCensus().blocks).toBe(before + 1);
      await turn();
      expect(BFTakeCensus().blocks).toBe(before);
    }
  });

  it("holds the function as long as native code keeps the block", async () => {
    const keeper = TNSObjCTypes.new();
    const serial = heldByFunction((callback) => keeper.methodRetainingBlock(callback));
    await settle();
    keeper.methodCallRetainingBlock();
    expect(TNSGetOutput()).toBe(`serial ${serial}`);
    keeper.methodReleaseRetainingBlock();
    await settle();
    expect(isAlive(serial)).toBe(false);
  });

  it("runs on the calling thread", async () => {
    const keeper = TNSObjCTypes.new();
    keeper.methodRetainingBlock(() => TNSLog(`main: ${NSThread.isMainThread}`));
    await inBackground(() => keeper.methodCallRetainingBlock());
    expect(TNSGetOutput()).toBe("main: false");
  });

  it("may have its last release on another thread", async () => {
    const keeper = TNSObjCTypes.new();
    const serial = heldByFunction((callback) => keeper.methodRetainingBlock(callback));
    await turn();
    await inBackground(() => keeper.methodReleaseRetainingBlock());
    await settle();
    expect(isAlive(serial)).toBe(false);
  });

  it("may have its last release caused by a collection", async () => {
    const serial = heldByFunction((callback) => TNSObjCTypes.new().methodRetainingBlock(callback));
    await settle();
    expect(isAlive(serial)).toBe(false);
  });

  it("may be called and released after its runtime is gone", async () => {
    await settle();
    const before = BFTakeCensus().blocks;
    const holder = BFTracked.new();
    holder.child = TNSObjCTypes.new();
    await withRuntime((other) => {
      other.evaluate(
        `BFTracked.objectFor(${holder.serial}).child.methodRetainingBlock(() => TNSLog("ran"))`,
      );
      holder.child.methodCallRetainingBlock();
    });
    await turn();
    holder.child.methodCallRetainingBlock();
    holder.child.methodReleaseRetainingBlock();
    expect([TNSGetOutput(), BFTakeCensus().blocks]).toEqual(["ran", before]);
  });
});

describe("A native block in JavaScript", () => {
  it("can be called, and passed back", () => {
    expect(TNSObjCTypes.new().methodWithBlockScope(4)(1, 2, 3)).toBe(10);
    let result;
    BFValues.lendAdderTo(1, (adder) => (result = BFValues.applyTo(adder, 2)));
    expect(result).toBe(3);
  });

  it("is a nameless function that ignores its receiver", () => {
    const block = TNSObjCTypes.new().methodWithBlockScope(4);
    expect([block.name, block.length, block.call({}, 1, 2, 3)]).toEqual(["", 0, 10]);
    expect(() => new block()).toThrowError(TypeError);
  });

  it("is copied off the stack", () => {
    const adders = [];
    for (const number of [10, 20]) BFValues.lendAdderTo(number, (adder) => adders.push(adder));
    expect(adders.map((adder) => adder(1))).toEqual([11, 21]);
  });

  it("is released when it is collected", async () => {
    const held = [];
    const serial = abandoned(BFTracked, (object) => held.push(BFValues.newBlockOwning(object)));
    await settle();
    expect(isAlive(serial)).toBe(true);
    held.length = 0;
    await settle();
    expect(isAlive(serial)).toBe(false);
  });

  it("can be given to dispatch_async", async () => {
    const parent = BFTracked.new();
    parent.child = NSArray.arrayWithArray([1]);
    const copy = NSMutableArray.new();
    dispatch_async(backgroundQueue, BFValues.newBlockMovingChildOfInto(parent, copy));
    expect(await inBackground(() => copy.count)).toBe(1);
  });
});
