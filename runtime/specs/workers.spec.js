const { isAlive, mode, settle, turn } = require("./support/helpers.js");
const { ask, startWorker, until } = require("./support/workers.js");

describe("A worker", () => {
  let worker;
  let runtimes;

  beforeEach(async () => {
    await settle();
    runtimes = BFTakeCensus().runtimes;
    worker = startWorker();
  });

  const ended = () => until(() => BFTakeCensus().runtimes === runtimes);

  afterEach(async () => {
    worker?.terminate();
    await ended();
  });

  it("has its own thread and runtime, in its parent's mode", async () => {
    global.onlyInParent = true;
    const seen = await ask(worker, () => [
      NSThread.isMainThread,
      typeof onlyInParent,
      require("ns:runtime").getConfig("wrapperLifetimeMode"),
    ]);
    delete global.onlyInParent;
    expect(seen).toEqual([false, "undefined", mode]);
  });

  it("exchanges structured clones", async () => {
    const value = { map: new Map([[1, new Date(5)]]), bytes: new Uint8Array([1, 2]) };
    value.self = value;
    const echoed = await ask(worker, (input) => input, value);
    expect(echoed).toEqual(value);
    expect(echoed.self).toBe(echoed);
    expect(() => worker.postMessage(() => {})).toThrow();
  });

  it("reports an uncaught error to onerror, and carries on", async () => {
    const fail = () => {
      throw new Error("in the worker");
    };
    await expectAsync(ask(worker, fail)).toBeRejectedWithError(/in the worker/);
    expect(await ask(worker, () => 1)).toBe(1);
  });

  it("ends by close(), after onclose", async () => {
    TNSClearOutput();
    await ask(worker, () => {
      global.onclose = () => TNSLog("closed");
      setTimeout(() => close(), 0);
    });
    await ended();
    expect(TNSGetOutput()).toBe("closed");
  });

  it("ends by terminate(), even in an endless loop, and may be terminated again", async () => {
    await ask(worker, () => {
      postMessage("spinning");
      for (;;);
    });
    worker.terminate();
    worker.terminate();
    await ended();
    expect(() => worker.terminate()).not.toThrow();
  });

  it("is never collected while it runs", async () => {
    const reference = new WeakRef(worker);
    worker = null;
    await settle();
    worker = reference.deref();
    expect(await ask(worker, () => "running")).toBe("running");
  });

  it("cannot set process-wide keys", async () => {
    const set = () => require("ns:runtime").setConfig("releasedObjectPolicy", "throw");
    await expectAsync(ask(worker, set)).toBeRejectedWithError(
      /'releasedObjectPolicy' is process-wide and can only be set from the main isolate/,
    );
  });

  it("holds a retain of its own on a shared object", async () => {
    const object = BFTracked.new();
    await ask(worker, (serial) => void (global.held = BFTracked.objectFor(serial)), object.serial);
    expect(object.retainCount()).toBe(2);
    worker.terminate();
    await ended();
    expect(object.retainCount()).toBe(1);
  });

  it("releases on its own thread what a background collection finds", async () => {
    const serial = await ask(worker, () => {
      dispatch_async(dispatch_get_global_queue(qos_class_t.QOS_CLASS_DEFAULT, 0), () => gc());
      return BFTracked.new().serial;
    });
    await until(() => !isAlive(serial));
    expect(BFTracked.fateOf(serial)).toBe("died where it was born");
  });

  it("gets another class name than a runtime that races for the same", async () => {
    const register = () =>
      Array.from({ length: 20 }, () =>
        BFValues.classNameOf(NSObject.extend({}, { name: "BFRaced" }).new()),
      );
    const rival = startWorker();
    const names = (await Promise.all([ask(worker, register), ask(rival, register)])).flat();
    rival.terminate();
    expect(new Set(names).size).toBe(40);
  });

  it("ends its own workers with itself", async () => {
    const script = module.id.replace(/[^/]*$/, "support/worker.js");
    await ask(worker, (path) => void new Worker(path), script);
    await until(() => BFTakeCensus().runtimes === runtimes + 2);
    worker.terminate();
    await ended();
    expect(BFTakeCensus().runtimes).toBe(runtimes);
  });

  it("leaves a block that does nothing, even after another runtime takes its place", async () => {
    const holder = BFTracked.new();
    holder.child = TNSObjCTypes.new();
    const keep = (serial) =>
      BFTracked.objectFor(serial).child.methodRetainingBlock(() => TNSLog("ran"));
    await ask(worker, keep, holder.serial);
    worker.terminate();
    await ended();
    worker = startWorker();
    await ask(worker, () => TNSClearOutput());
    holder.child.methodCallRetainingBlock();
    await turn();
    expect(TNSGetOutput()).toBe("");
  });

  it("leaves no per-thread cache behind", async () => {
    worker.terminate();
    await ended();
    const before = BFTakeCensus().threadCaches;
    worker = startWorker();
    await ask(worker, () => BFValues.echo("text") + BFTracked.new().compute(1));
    expect(BFTakeCensus().threadCaches).toBeGreaterThan(before);
    worker.terminate();
    await ended();
    expect(BFTakeCensus().threadCaches).toBeLessThanOrEqual(before);
  });
});
