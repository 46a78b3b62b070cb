const { withRuntime } = require("./support/helpers.js");

// Reflect.set() writes as code outside strict mode does, which hears of no failure but an exception.
describe("A write", () => {
  const { int32, id } = interop.types;

  it("by index reaches the memory of a typed Reference", () => {
    const memory = interop.alloc(2 * interop.sizeof(CGPoint));
    const points = new interop.Reference(CGPoint, memory);
    points[1] = { x: 3, y: 4 };
    points[0] = CGPointMake(1, 2);
    expect([...new Float64Array(interop.bufferFromData(NSData.dataWithBytesLength(memory, 32)))]).toEqual([1, 2, 3, 4]);
    expect([points[1].y, points.value.x, Object.keys(points)]).toEqual([4, 1, []]);
  });

  it("past the end of what the bridge allocated throws, as does a read", () => {
    for (const reference of [new interop.Reference(int32, 5), new interop.Reference(id, "text"), new interop.Reference(5)]) {
      expect(() => Reflect.set(reference, 1, 0)).toThrowError(RangeError);
      expect(() => reference[1]).toThrowError(RangeError);
      reference[0] = 6;
      expect([reference.value, reference[0]]).toEqual([6, 6]);
    }
  });

  it("by index to a Pointer throws", () => {
    expect(() => Reflect.set(interop.alloc(4), 0, 1)).toThrowError(TypeError, /no type/);
  });

  it("by index changes or extends a mutable array", () => {
    const array = NSMutableArray.arrayWithObject("first");
    array[0] = null;
    array[1] = "second";
    expect([...array]).toEqual([null, "second"]);
    expect(() => Reflect.set(array, 3, "far")).toThrowMatching((error) => error.name === NSRangeException);
  });

  it("to an immutable array or a read-only accessor throws", () => {
    const array = NSArray.arrayWithObject(1);
    expect(() => Reflect.set(array, 0, 2)).toThrowError(TypeError);
    expect(() => Reflect.set(array, "count", 2)).toThrowError(TypeError, "count is read-only");
    expect(() => Reflect.set(NSThread, "isMainThread", false)).toThrowError(TypeError);
    expect([array[0], array.count]).toEqual([1, 1]);
  });

  it("to the prototype of a subclass defines a member, whatever it hides", () => {
    function Described() {}
    __extends(Described, NSObject);
    Described.prototype.description = () => "mine";
    expect(Described.new().valueForKey("description")).toBe("mine");
  });

  it("to the result of alloc() goes to its own object, and to no other", () => {
    const early = BFTracked.alloc();
    early.owner = "me";
    expect(BFTracked.alloc().owner).toBeUndefined();
    expect(early.init().owner).toBe("me");
    expect(BFTracked.alloc().init().owner).toBeUndefined();
  });

  it("to the result of alloc() reaches the object however it was made", () => {
    const name = Symbol("name");
    const marked = (placeholder) => Object.defineProperty(placeholder, name, { value: 1 });
    const emptied = Object.assign(BFTracked.alloc(), { first: 1, second: 2 });
    delete emptied.first;
    delete emptied.second;
    expect(marked(emptied).init()[name]).toBe(1);
    expect(marked(BFTracked.extend({}).alloc()).init()[name]).toBe(1);
    expect(new Proxy(marked(BFTracked.alloc()), {}).init()[name]).toBe(1);
    expect(Object.freeze(marked(BFTracked.alloc())).init()[name]).toBe(1);
    expect(Reflect.ownKeys(BFTracked.alloc())).toEqual([]);
  });

  it("through a setter of the result of alloc() throws", () => {
    expect(() => Reflect.set(BFTracked.alloc(), "child", 1)).toThrowError(TypeError, /initialized first/);
    expect(() => BFTracked.alloc().setUnlisted(1)).toThrowError(TypeError, /initialized first/);
  });

  it("that only hides a property's getter warns", () =>
    withRuntime((other) => {
      const script = "const queue = NSOperationQueue.new(); queue.name = 'n'; [queue.name, typeof NSOperationQueue.new().name]";
      expect(other.evaluate(script)).toBe("n,function");
      expect(other.output).toMatch(/^Assigning to name hides a method.*Call setName\(\)/);
    }));
});

describe("A value that has another form in native code", () => {
  it("is the primitive that it boxes", () => {
    expect([...NSArray.arrayWithArray([Object("a"), Object(1), Object(false), Object(2n)])]).toEqual(["a", 1, false, 2]);
    expect(NSNumber.numberWithInt(Object(7))).toBe(7);
    expect(NSObject.new().respondsToSelector(Object("hash"))).toBe(true);
  });

  it("keeps its size and its truth as a BigInt", () => {
    expect(NSArray.arrayWithObject((1n << 63n) + 2048n)[0]).toBe(2 ** 63 + 2048);
    expect(NSNumber.numberWithBool(256n)).toBe(true);
  });

  it("is found as the key of a Map", () => {
    const keys = [new Date(5), 6n, Object("boxed"), [7], NSString.alloc().initWithString("wrapped")];
    const copy = NSDictionary.dictionaryWithDictionary(new Map(keys.map((key, index) => [key, index])));
    expect(keys.map((key) => copy.objectForKey(key))).toEqual([0, 1, 2, 3, 4]);
    expect(NSArray.arrayWithObject(new Map([[Symbol("key"), 1]])).valueForKey("absent").firstObject).toBeNull();
  });

  it("is an array of numbers, if it is a typed array and an NSArray is wanted", () => {
    expect([...NSArray.arrayWithArray(Float64Array.of(0, 1.5, 2).subarray(1))]).toEqual([1.5, 2]);
    expect(BFValues.kindOf(Uint8Array.of(1))).toMatch(/Data/);
  });
});
