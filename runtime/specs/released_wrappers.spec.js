const runtime = require("ns:runtime");
const { inBackground, turn, watchStats } = require("./support/helpers.js");

const EXPLICIT = "The native object was released by __releaseNativeCounterpart";

function released() {
  const object = NSObject.new();
  __releaseNativeCounterpart(object);
  return object;
}

describe("A released wrapper", () => {
  let events;
  const listener = (event) => {
    events.push(event);
    event.preventDefault();
  };

  beforeEach(() => {
    events = [];
    addEventListener("releasednativeaccess", listener);
  });

  afterEach(async () => {
    await turn();
    removeEventListener("releasednativeaccess", listener);
    runtime.setConfig("releasedObjectPolicy", "report");
  });

  async function expectOneEvent() {
    await turn();
    expect(events.length).toBe(1);
  }

  for (const policy of ["report", "throw"]) {
    describe(`under the policy '${policy}'`, () => {
      beforeEach(() => runtime.setConfig("releasedObjectPolicy", policy));

      it("is NSNull as an element, with the event", async () => {
        expect(BFValues.kindOfFirstIn([released()])).toBe("NSNull");
        await expectOneEvent();
      });

      it("is nil as the result of a JavaScript method, with the event", async () => {
        const factory = BFTracked.extend({ product: released }).new();
        factory.adoptProduct();
        expect(BFValues.kindOfChildOf(factory)).toBe("nil");
        await expectOneEvent();
      });

      it("throws as a receiver, also through a Proxy", () => {
        const api = TNSApi.new();
        const proxy = new Proxy(api, {});
        __releaseNativeCounterpart(proxy);
        for (const receiver of [api, proxy]) {
          expect(() => receiver.methodError(0)).toThrowError(ReferenceError, /released by/);
          expect(() => receiver.property).toThrowError(ReferenceError);
          expect(() => (receiver.property = 1)).toThrowError(ReferenceError);
        }
      });
    });
  }

  it("is nil as an argument, never an adapter, also behind Proxies", () => {
    expect(BFValues.kindOf(released())).toBe("nil");
    expect(BFValues.kindOf(new Proxy(new Proxy(released(), {}), {}))).toBe("nil");
  });

  it("throws before the call as an argument under 'throw'", () => {
    runtime.setConfig("releasedObjectPolicy", "throw");
    const parent = BFTracked.new();
    parent.child = "before";
    expect(() => parent.setValueForKey(released(), "child")).toThrowError(
      ReferenceError,
      `${EXPLICIT} (native argument)`,
    );
    expect(parent.child).toBe("before");
  });

  it("describes itself, except under 'throw'", () => {
    const object = released();
    expect(object.toString()).toBe("[released NSObject]");
    runtime.setConfig("releasedObjectPolicy", "throw");
    expect(() => object.toString()).toThrowError(ReferenceError);
  });

  it("is reported from a microtask, with the place of use", async () => {
    (function placeOfUse() {
      BFValues.kindOf(released());
    })();
    expect(events).toEqual([]);
    await new Promise(queueMicrotask);
    const [{ type, cancelable, error, operation }] = events;
    expect([type, cancelable]).toEqual(["releasednativeaccess", true]);
    expect(error instanceof ReferenceError).toBe(true);
    expect(error.message).toBe(`${EXPLICIT} (native argument)`);
    expect(error.stack).toContain("placeOfUse");
    expect(operation).toBe("native argument");
  });

  it("is reported once, but counted at every use", async () => {
    const moved = watchStats();
    const object = released();
    BFValues.kindOf(object);
    await inBackground(() => BFValues.kindOf(object));
    expect(() => object.hash).toThrowError(ReferenceError);
    await expectOneEvent();
    expect([moved().releasedExplicitly, moved().releasedAccesses]).toEqual([1, 3]);
  });

  it("is not reported to a listener that was removed", async () => {
    const removed = jasmine.createSpy("removed");
    addEventListener("releasednativeaccess", removed);
    removeEventListener("releasednativeaccess", removed);
    BFValues.kindOf(released());
    await expectOneEvent();
    expect(removed).not.toHaveBeenCalled();
  });
});
