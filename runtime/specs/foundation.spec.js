const { mode, scope } = require("./support/helpers.js");

/** @type {(text: string) => Uint8Array} */
const bytesOf = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

describe("Foundation, as its headers describe it,", () => {
  it("gives and takes booleans, also through a pointer", () => {
    expect(NSScanner.scannerWithString("x").scanStringIntoString("y", null)).toBe(false);
    expect(NSSet.set().isSubsetOfSet(NSSet.set())).toBe(true);
    const isFolder = new interop.Reference();
    NSFileManager.defaultManager.fileExistsAtPathIsDirectory("/", isFolder);
    expect(isFolder.value).toBe(true);
  });

  it("takes blocks, and no null in place of one that it would call", () => {
    const array = NSArray.arrayWithArray([1, 2, 3]);
    expect(array.indexesOfObjectsPassingTest((number) => number > 1).count).toBe(2);
    expect([...array.filteredArrayUsingPredicate(NSPredicate.predicateWithBlock((number) => number === 2))]).toEqual([2]);
    expect(() => array.indexOfObjectPassingTest(null)).toThrowError(TypeError, /needs a function/);
    NSOperation.new().setCompletionBlock(null);
    const [files, root] = [NSFileManager.defaultManager, NSURL.fileURLWithPath("/")];
    const entries = files.enumeratorAtURLIncludingPropertiesForKeysOptionsErrorHandler(root, null, 0, null);
    expect(entries).toBeInstanceOf(NSDirectoryEnumerator);
  });

  it("tells an NSError** from an array to fill", () => {
    expect(() => NSJSONSerialization.JSONObjectWithDataOptionsError(bytesOf("{"), 0)).toThrowMatching(
      (error) => typeof error.code === "number",
    );
    expect(() => NSArray.arrayWithObject(1).getObjects()).toThrowError(/Expected: "1"/);
  });

  it("keeps variadic methods out of reach", () => {
    expect(() => NSString.stringWithFormat("%@")).toThrowError(TypeError, /variadic/);
    expect(() => NSMutableString.new().appendFormat("%@")).toThrowError(TypeError, /variadic/);
  });

  it("has enums, under every name that NativeScript may give a member", () => {
    const { New, Old, NSKeyValueObservingOptionNew } = NSKeyValueObservingOptions;
    expect([New, Old, NSKeyValueObservingOptionNew, globalThis.NSKeyValueObservingOptionOld]).toEqual([1, 2, 1, 2]);
    expect([NSKeyValueObservingOptions[2], NSComparisonResult.OrderedAscending]).toEqual(["Old", -1]);
    expect(NSSearchPathDirectory.DocumentDirectory).toBe(NSDocumentDirectory);
    expect(NSDataReadingOptions.DataReadingUncached).toBe(NSDataReadingOptions.Uncached);
    expect(Object.isFrozen(NSKeyValueObservingOptions)).toBe(true);
  });

  it("has constants, functions and structs, but none that frees an object", () => {
    expect([NSKeyValueChangeNewKey, NSStringFromRange(NSRangeFromString("{location=1, length=2}"))]).toEqual([
      "new",
      jasmine.stringMatching(/1.*2/),
    ]);
    expect(new NSEdgeInsets({ left: 2 }).left).toBe(2);
    expect([typeof NSDeallocateObject, typeof GSDebugSet]).toEqual(["undefined", "undefined"]);
  });

  it("has protocols, with their optional methods", () => {
    const names = [];
    const Reader = NSObject.extend(
      { parserDidStartElementNamespaceURIQualifiedNameAttributes: (_, name) => void names.push(name) },
      { protocols: [NSXMLParserDelegate] },
    );
    const reader = Reader.new();
    const parser = NSXMLParser.alloc().initWithData(bytesOf("<a><b/></a>"));
    parser.setDelegate(reader);
    expect([parser.parse(), names, reader.conformsToProtocol(NSXMLParserDelegate)]).toEqual([true, ["a", "b"], true]);
    const Evicted = NSObject.extend({ cacheWillEvictObject() {} }, { protocols: [NSCacheDelegate] });
    expect(Evicted.instancesRespondToSelector("cache:willEvictObject:")).toBe(true);
  });

  it("tells an observer of a key's new value", () => {
    let value;
    const observer = NSObject.extend({
      observeValueForKeyPathOfObjectChangeContext: (path, _, change) => (value = change.objectForKey(NSKeyValueChangeNewKey)),
    }).new();
    const subject = BFTracked.new();
    subject.addObserverForKeyPathOptionsContext(observer, "child", NSKeyValueObservingOptions.New, null);
    subject.child = "changed";
    subject.removeObserverForKeyPath(observer, "child");
    expect(value).toBe("changed");
  });
});

describe("The surface", () => {
  // For each script, what it gives with methods and with NativeScript's accessors.
  const scripts = {
    "typeof NSURL.URLWithString('a:/b').scheme": ["function", "string"],
    "typeof NSRunLoop.currentRunLoop": ["function", "object"],
    "typeof NSDate.distantPast": ["function", "object"],
    "typeof NSOperation.new().cancelled + typeof NSOperation.new().isCancelled": ["undefinedfunction", "booleanfunction"],
    "const q = NSOperationQueue.new(); q.suspended = true; q.isSuspended()": ["false", "true"],
    "const p = NSXMLParser.alloc().initWithData(Uint8Array.of(32)); p.delegate = p; p.valueForKey('delegate') === p": ["false", "true"],
    "typeof NSString.stringWithString('a') + typeof NSDate.date().timeIntervalSinceNow": ["stringundefined", "objectnumber"],
    "typeof NSMutableString.stringWithCapacity(1)": ["string", "object"],
    "typeof NSNumber.numberWithInt(1) + typeof NSArray.new().count + typeof NSObject.new().retainCount": [
      "numbernumberfunction",
      "numbernumberfunction",
    ],
  };
  for (const [script, results] of Object.entries(scripts)) {
    it(`decides what ${script} gives`, () => {
      const found = ["methods", "nativescript"].map((surface) => {
        const other = BFRuntime.alloc().initWithModeScopeSurface(mode, scope, surface);
        const result = other.evaluate(script);
        other.shutDown();
        return result;
      });
      expect(found).toEqual(results);
    });
  }
});
