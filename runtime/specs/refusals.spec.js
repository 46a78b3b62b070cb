const { Extended, settle } = require("./support/helpers.js");

describe("A call with a refused argument", () => {
  const notObjects = {
    "the result of alloc()": () => NSObject.alloc(),
    "a struct": () => CGPointMake(1, 2),
    "a symbol": () => Symbol(),
    "a boxed symbol": () => Object(Symbol()),
    "an invalid Date": () => new Date(NaN),
    "a BigInt past 64 bits": () => 1n << 64n,
  };
  for (const [kind, make] of Object.entries(notObjects)) {
    it(`does not take ${kind} for nil`, () => {
      const holder = BFTracked.new();
      holder.child = "kept";
      expect(() => (holder.child = make())).toThrowError();
      expect(holder.child).toBe("kept");
    });
  }

  it("does not take a number for a nil block", () => {
    const holder = TNSObjCTypes.new();
    const block = jasmine.createSpy();
    holder.methodRetainingBlock(block);
    expect(() => holder.methodRetainingBlock(5)).toThrowError(TypeError);
    holder.methodCallRetainingBlock();
    holder.methodReleaseRetainingBlock();
    expect(block).toHaveBeenCalledTimes(1);
  });

  it("passes no null pointer, class or selector", () => {
    const scanner = NSScanner.scannerWithString("42");
    expect(() => scanner.scanInt("text")).toThrowError(TypeError);
    expect(scanner.scanLocation()).toBe(0);
    expect(() => NSData.dataWithData(Uint8Array.of(1)).getBytesLength([0], 1)).toThrowError(TypeError);

    const asked = jasmine.createSpy();
    const Asked = NSObject.extend({ isKindOfClass: asked, respondsToSelector: asked });
    const object = Asked.new();
    asked.calls.reset();
    expect(() => NSArray.arrayWithObject(object).makeObjectsPerformSelector(5)).toThrowError(TypeError);
    expect(() => NSStringFromClass(5)).toThrowError(TypeError);
    expect(asked).not.toHaveBeenCalled();
  });

  it("changes no count, and keeps nothing that it had converted", async () => {
    await settle();
    const object = Extended.new();
    const { blocks, adapters } = BFTakeCensus();
    const centre = NSNotificationCenter.defaultCenter;
    expect(() => centre.addObserverForNameObjectQueueUsingBlock([], object, {}, 5)).toThrowError(TypeError);
    expect(() => NSArray.new().sortedArrayWithOptionsUsingComparator("no number", () => 0)).toThrowError(TypeError);
    await settle();
    expect([object.retainCount(), BFTakeCensus().blocks, BFTakeCensus().adapters]).toEqual([1, blocks, adapters]);
  });

  it("refuses what has no fields as a struct", () => {
    for (const value of [Float64Array.of(1, 2), new Date(), new Map([["x", 1]]), Object(1)]) {
      expect(() => NSValue.valueWithPoint(value)).toThrowError(TypeError);
    }
  });
});
