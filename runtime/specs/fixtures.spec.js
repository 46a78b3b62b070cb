const { abandoned, settle } = require("./support/helpers.js");

describe("NativeScript's fixtures", () => {
  beforeEach(async () => {
    await settle();
    TNSClearOutput();
  });

  it("keep one log with no separator", () => {
    TNSLog("a");
    TNSLog("b");
    expect(TNSGetOutput()).toBe("ab");
    TNSClearOutput();
    expect(TNSGetOutput()).toBe("");
  });

  it("log the life of a TNSAllocLog", () => {
    (() => TNSAllocLog.objectSink()(TNSAllocLog.alloc().initWithObject("anything")))();
    gc();
    expect(TNSGetOutput()).toBe("TNSAllocLog initTNSAllocLog dealloc");
  });

  it("send methodCalledInDealloc", () => {
    const Class = TNSApi.extend({ methodCalledInDealloc: () => TNSLog("called") });
    (() => void Class.new())();
    gc();
    expect(TNSGetOutput()).toBe("called");
  });

  it("log and return collections", () => {
    const types = TNSObjCTypes.new();
    const [array, dictionary, data] = [[1, "b"], { key: 3 }, new Uint8Array([33])];
    expect(types.methodWithNSArray(array)).toBe(array);
    expect(types.methodWithNSDictionary(dictionary)).toBe(dictionary);
    expect(types.methodWithNSData(data)).toBe(data);
    expect(TNSGetOutput()).toBe("1bkey 3!");
  });
});

describe("NSHashTable.weakObjectsHashTable()", () => {
  it("zeroes dead members", async () => {
    const table = NSHashTable.weakObjectsHashTable();
    const survivor = BFTracked.new();
    table.addObject(survivor);
    abandoned(BFTracked, (object) => table.addObject(object));
    await settle();
    expect(table.allObjects.count).toBe(1);
    expect(table.allObjects.firstObject).toBe(survivor);
  });

  it("is a set that retains nothing", async () => {
    const table = NSHashTable.weakObjectsHashTable();
    const object = NSObject.new();
    table.addObject(object);
    table.addObject(object);
    expect([table.count, table.containsObject(object), table.copy().count]).toEqual([1, true, 1]);
    expect(table.member(object)).toBe(object);
    await settle();
    expect(object.retainCount()).toBe(1);
    table.removeObject(object);
    expect([table.count, table.containsObject(object)]).toEqual([0, false]);
  });
});
