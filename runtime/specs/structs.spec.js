const { settle } = require("./support/helpers.js");

const fieldsOf = ({ origin, size }) => [origin.x, origin.y, size.width, size.height];

describe("Structs", () => {
  const literal = { origin: { x: 1, y: 2 }, size: { width: 3, height: 4 } };

  it("come from their Make functions", () => {
    expect(fieldsOf(CGRectMake(1, 2, 3, 4))).toEqual([1, 2, 3, 4]);
    expect(CGPointMake(1, 2).y).toBe(2);
    expect(CGSizeMake(3, 4).width).toBe(3);
    expect(NSMakeRange(5, 6).length).toBe(6);
  });

  it("come from their constructors", () => {
    expect(fieldsOf(new CGRect(literal))).toEqual([1, 2, 3, 4]);
    expect(fieldsOf(new CGRect())).toEqual([0, 0, 0, 0]);
    expect(new NSRange({ location: 5, length: 6 }).location).toBe(5);
  });

  it("pass by value", () => {
    const rect = new CGRect(literal);
    expect(fieldsOf(BFValues.widenBy(rect, 10))).toEqual([1, 2, 13, 4]);
    expect(rect.size.width).toBe(3);
  });

  it("may be given as plain objects", () => {
    expect(fieldsOf(BFValues.widenBy(literal, 1))).toEqual([1, 2, 4, 4]);
    const array = NSArray.arrayWithArray([1, 2, 3]);
    expect([...array.subarrayWithRange({ location: 1, length: 2 })]).toEqual([2, 3]);
  });

  it("show a nested field as a view", () => {
    const rect = new CGRect(literal);
    const { size } = rect;
    size.width = 30;
    expect(rect.size.width).toBe(30);
    rect.size = { width: 5, height: 6 };
    expect(size.height).toBe(6);
  });

  it("keep their bytes for a view that outlives them", async () => {
    const size = (() => CGRectMake(1, 2, 3, 4).size)();
    await settle();
    size.width += 1;
    expect([size.width, size.height]).toEqual([4, 4]);
  });
});

describe("Raw memory", () => {
  it("has sizes", () => {
    const { int8, int32, double, pointer } = interop.types;
    const sizes = [int8, int32, double, pointer, CGRect, NSObject].map((t) => interop.sizeof(t));
    expect(sizes).toEqual([1, 4, 8, 8, 32, 8]);
  });

  it("serves as an out-parameter through a Reference", () => {
    const number = new interop.Reference(interop.types.int32, 41);
    BFValues.increment(number);
    expect(number.value).toBe(42);
  });

  it("is allocated zeroed, and freed", () => {
    const pointer = interop.alloc(4);
    expect(pointer instanceof interop.Pointer).toBe(true);
    BFValues.increment(pointer);
    expect(new interop.Reference(interop.types.int32, pointer).value).toBe(1);
    interop.free(pointer);
  });

  it("lives on while a Reference uses an adopted pointer", async () => {
    const number = (() =>
      new interop.Reference(interop.types.int32, interop.adopt(interop.alloc(4))))();
    await settle();
    number.value = 5;
    BFValues.increment(number);
    expect(number.value).toBe(6);
  });
});
