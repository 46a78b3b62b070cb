const { backgroundQueue, inBackground, turn } = require("./support/helpers.js");
const { askLater, startWorker } = require("./support/workers.js");

describe("A promise that is constructed on the runtime's thread", () => {
  /** @type {(settle: Function) => void} */
  const elsewhere = (settle) => dispatch_async(backgroundQueue, () => settle("value"));

  const promises = {
    fulfilled: () => new Promise((resolve) => elsewhere(resolve)),
    rejected: () => new Promise((_, reject) => elsewhere(reject)).catch((reason) => reason),
    "of a subclass": () => new (class extends Promise {})((resolve) => elsewhere(resolve)),
    "that follows a thenable": () => new Promise((resolve) => resolve({ then: elsewhere })),
    "of Promise.resolve()": () => Promise.resolve({ then: elsewhere }),
    "of Promise.race()": () => Promise.race([{ then: elsewhere }]),
  };
  for (const [kind, make] of Object.entries(promises)) {
    it(`goes on there: ${kind}`, async () => {
      expect([await make(), NSThread.isMainThread]).toEqual(["value", true]);
    });
  }

  it("keeps to the first of its settlers, though that is still on its way", async () => {
    const value = await new Promise((resolve, reject) => {
      dispatch_async(backgroundQueue, () => {
        dispatch_async(dispatch_get_main_queue(), () => reject("second"));
        resolve("first");
      });
    });
    expect(value).toBe("first");
  });

  it("rejects itself, and a thenable that throws, as the language says", async () => {
    let resolveItself;
    const itself = new Promise((resolve) => (resolveItself = resolve));
    resolveItself(itself);
    await expectAsync(itself).toBeRejectedWithError(TypeError);
    const broken = Object.defineProperty({}, "then", { get: () => JSON.parse("") });
    await expectAsync(new Promise((resolve) => resolve(broken))).toBeRejectedWithError(SyntaxError);
    expect(() => new Promise(5)).toThrowError(TypeError);
  });

  it("does so in a worker too", async () => {
    const worker = startWorker();
    const isHome = await askLater(worker, () => {
      const home = NSThread.currentThread;
      const promise = new Promise((resolve) => dispatch_async(dispatch_get_global_queue(0, 0), resolve));
      promise.then(() => postMessage(NSThread.currentThread === home));
    });
    expect(isHome).toBe(true);
    worker.terminate();
  });
});

describe("A promise that is constructed on another thread", () => {
  it("goes on where it is resolved", async () => {
    let onMain;
    await inBackground(() => void new Promise((resolve) => resolve()).then(() => (onMain = NSThread.isMainThread)));
    expect(onMain).toBe(false);
  });
});

describe("Promise", () => {
  it("is the constructor of every promise", () => {
    const promise = (async () => {})();
    expect([promise.constructor === Promise, Promise.resolve(promise) === promise]).toEqual([true, true]);
    expect([promise instanceof Promise, Promise.name, Promise.length]).toEqual([true, "Promise", 1]);
  });

  it("takes the language's number of microtasks for each step", async () => {
    const order = [];
    const settled = new Promise((resolve) => resolve());
    void settled.constructor;
    (async () => order.push(`await${(await settled) ?? ""}`))();
    new Promise((resolve) => resolve(settled)).then(() => order.push("adopted"));
    [1, 2, 3].reduce((chain, step) => chain.then(() => order.push(step)), settled);
    await turn();
    expect(order).toEqual(["await", 1, 2, "adopted", 3]);
  });
});
