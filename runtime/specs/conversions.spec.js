describe("Conversions", () => {
  for (const [label, value, kind] of [
    ["null", null, "nil"],
    ["undefined", undefined, "nil"],
    ["a string", "text", "NSString"],
    ["a number", 1.5, "NSNumber"],
    ["a boolean", true, "NSNumber"],
    ["a Date", new Date(0), "NSDate"],
    ["an Array", [], "NSArray"],
    ["an ArrayBuffer", new ArrayBuffer(1), "NSData"],
    ["a typed array", new Uint8Array(1), "NSData"],
    ["a DataView", new DataView(new ArrayBuffer(1)), "NSData"],
    ["a Map", new Map(), "NSDictionary"],
    ["another object", {}, "NSDictionary"],
  ]) {
    it(`passes ${label} as ${kind}`, () => {
      expect(BFValues.kindOf(value)).toBe(kind);
    });
  }

  it("returns nil and NSNull as null", () => {
    expect(BFValues.echo(undefined)).toBeNull();
    expect(NSNull.null()).toBeNull();
  });

  it("returns strings, numbers and booleans as they went in", () => {
    for (const value of ["", "naïve 🧪", "a\0b", 0, -7, 0.1, 2 ** 53 - 1, NaN, true, false]) {
      expect(BFValues.echo(value)).toEqual(value);
    }
  });

  it("returns an NSDate as a Date", () => {
    expect(BFValues.echo(new Date(1234567890123))).toEqual(new Date(1234567890123));
  });

  it("keeps the results of init and new as wrappers", () => {
    expect(NSString.alloc().initWithString("text") instanceof NSString).toBe(true);
    expect(NSMutableString.new() instanceof NSString).toBe(true);
    expect(NSNumber.alloc().initWithDouble(0.5) instanceof NSNumber).toBe(true);
    expect(NSDate.new() instanceof NSDate).toBe(true);
    expect(NSString.stringWithString("text")).toBe("text");
  });

  it("passes C scalars, selectors and classes", () => {
    expect(BFValues.echoInt8(-128)).toBe(-128);
    expect(BFValues.echoUInt32(2 ** 32 - 1)).toBe(2 ** 32 - 1);
    expect(BFValues.echoInt64(-(2 ** 40))).toBe(-(2 ** 40));
    expect(BFValues.echoFloat(0.1)).toBe(Math.fround(0.1));
    expect(BFValues.echoSelector("setValue:forKey:")).toBe("setValue:forKey:");
    expect(BFValues.echoClass(NSArray)).toBe(NSArray);
  });
});
