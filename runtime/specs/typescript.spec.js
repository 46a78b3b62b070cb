describe("A constructor with arguments", () => {
  it("takes an object's keys for the parts of a selector, in any order", () => {
    expect(new NSDictionary({ forKeys: ["k"], objects: [1] }).objectForKey("k")).toBe(1);
    expect(`${new NSMutableString({ UTF8String: "text" })}`).toBe("text");
    expect(new NSArray({ array: [1, 2] }).count).toBe(2);
  });

  it("picks the initializer whose types suit the values", () => {
    expect(new NSDictionary([1], ["k"]).objectForKey("k")).toBe(1);
    expect(new NSDictionary({ any: 2 }).objectForKey("any")).toBe(2);
    expect(new NSMutableData(Uint8Array.of(1, 2)).length).toBe(2);
    expect([...new NSArray(Uint8Array.of(7), true)]).toEqual([7]);
    expect(new NSNumber(true).boolValue).toBe(true);
  });

  it("lets an NSError** be left out, and throws the error", () => {
    expect(() => new NSRegularExpression({ pattern: "(", options: 0 })).toThrowError();
    expect(new NSRegularExpression({ pattern: "(a)", options: 0 }).numberOfCaptureGroups()).toBe(1);
  });

  it("throws if none suits, if several do, or if it gets nil", () => {
    expect(() => new NSArray(1, 2, 3)).toThrowError(TypeError, /^No initializer of NSArray/);
    expect(() => new NSNumber(1)).toThrowError(TypeError, /^Several initializers.*initWithInt:/);
    expect(() => new NSData(Uint8Array.of(1), 1)).toThrowError(TypeError, /^Several initializers.*initWithBytes:/);
    expect(() => new NSArray({ contentsOfFile: "/absent" })).toThrowError(/returned nil/);
  });

  it("reaches an override, also from TypeScript's constructor", () => {
    function Named(...values) {
      return NSOperationQueue.apply(this, values) || this;
    }
    __extends(Named, NSOperationQueue);
    expect(new Named()).toBeInstanceOf(Named);
    class Scaled extends BFTracked {
      initAs(serial) {
        this.asked = serial;
        return this.init();
      }
    }
    expect(new Scaled({ as: 7 }).asked).toBe(7);
  });
});

describe("An exposed selector without a colon", () => {
  it("may take what Foundation passes", () => {
    let heard;
    const Listener = NSObject.extend({ hear: (note) => (heard = note.name) }, { exposedMethods: { hear: { params: [NSNotification] } } });
    const listener = Listener.new();
    const centre = NSNotificationCenter.defaultCenter;
    centre.addObserverSelectorNameObject(listener, "hear", "Saved", null);
    centre.postNotificationNameObject("Saved", null);
    centre.removeObserver(listener);
    expect(heard).toBe("Saved");
    expect(() => listener.performSelector("hear")).toThrowError(TypeError);
  });
});

describe("TypeScript's decorators", () => {
  const { id } = interop.types;

  it("run from the last to the first, and may replace what they decorate", () => {
    const wrap = (text) => (_target, _key, { value }) => ({ value: () => `${text}(${value()})` });
    const target = { method: () => "method" };
    __decorate([wrap("first"), undefined, wrap("last"), __metadata("type", Function)], target, "method", null);
    expect(target.method()).toBe("first(last(method))");
    expect(__decorate([(name) => `${name}!`, () => undefined], "class")).toBe("class!");
  });

  it("refuse to expose a static method", () => {
    expect(() => __decorate([ObjCMethod()], class extends NSObject {}, "new", null)).toThrowError(TypeError, /static/);
  });

  it("adopt protocols and expose methods, for the class alone", () => {
    class Base extends NSObject {
      static ObjCClassName = "BFDecorated";
      pair(first, second) {
        return `${first}${second}`;
      }
      answer() {
        return 42;
      }
    }
    __decorate([ObjCMethod("join:with:", id), __param(0, ObjCParam(id)), __param(1, ObjCParam(id))], Base.prototype, "pair", null);
    __decorate([ObjC(id)], Base.prototype, "answer", null);
    expect(__decorate([NativeClass, NativeClass(), ObjC(NSLocking)], Base)).toBe(Base);
    class Derived extends Base {}
    __decorate([ObjCClass(NSCopying)], Derived);

    const base = Base.new();
    expect([base.performSelectorWithObjectWithObject("join:with:", "a", "b"), base.performSelector("answer")]).toEqual(["ab", 42]);
    expect([NSLocking, NSCopying].map((protocol) => base.conformsToProtocol(protocol))).toEqual([true, false]);
    expect([Derived.conformsToProtocol(NSCopying), NSStringFromClass(Base)]).toEqual([true, "BFDecorated"]);
  });
});
