const { backgroundQueue, inBackground, settle } = require("./support/helpers.js");
const { ask, askLater, startWorker } = require("./support/workers.js");

// Jasmine's own timer for each spec keeps the event loop running.
describe("While the event loop runs", () => {
  /** @type {(body: Function) => any} */
  const target = (body) =>
    NSObject.extend({ "work:": body }, { exposedMethods: { "work:": { params: [NSObject] } } }).new();

  const starts = {
    "an NSTimer with a target": (done) =>
      NSTimer.scheduledTimerWithTimeIntervalTargetSelectorUserInfoRepeats(0.002, target(done), "work:", null, false),
    "an NSTimer with a block": (done) => NSTimer.scheduledTimerWithTimeIntervalRepeatsBlock(0.002, false, done),
    "a delayed selector": (done) => target(done).performSelectorWithObjectAfterDelay("work:", null, 0.002),
    "a selector for the main thread": (done) =>
      inBackground(() => target(done).performSelectorOnMainThreadWithObjectWaitUntilDone("work:", null, false)),
    "a block of the main operation queue": (done) =>
      inBackground(() => NSOperationQueue.mainQueue().addOperationWithBlock(done)),
  };
  for (const [work, start] of Object.entries(starts)) {
    it(`${work} runs, on the main thread`, async () => {
      expect(await new Promise((resolve) => start(() => resolve(NSThread.isMainThread)))).toBe(true);
    });
  }

  it("a worker's NSTimer and delayed selector run, though the worker has nothing else to do", async () => {
    const worker = startWorker();
    const isMain = await askLater(worker, () => {
      const Target = NSObject.extend({ work: () => postMessage(NSThread.isMainThread) }, { exposedMethods: { work: {} } });
      const delay = () => Target.new().performSelectorWithObjectAfterDelay("work", null, 0.02);
      NSTimer.scheduledTimerWithTimeIntervalRepeatsBlock(0.02, false, delay);
    });
    expect(isMain).toBe(false);
    worker.terminate();
  });

  // LSan sees whether it is let go.
  it("a delayed selector that is not due does not keep its worker from ending", async () => {
    const worker = startWorker();
    const isPending = await ask(worker, () => {
      const target = NSObject.new();
      target.performSelectorWithObjectAfterDelay("self", null, 1000);
      return target.retainCount() > 1;
    });
    expect(isPending).toBe(true);
    worker.terminate();
  });

  it("V8's own tasks run, whichever thread posts them, and those that it delays", async () => {
    const cell = new Int32Array(new SharedArrayBuffer(4));
    const { value } = Atomics.waitAsync(cell, 0, 0);
    dispatch_async(backgroundQueue, () => Atomics.notify(cell, 0));
    expect([await value, await Atomics.waitAsync(cell, 0, 0, 5).value]).toEqual(["ok", "timed-out"]);
    const module = await WebAssembly.compile(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
    expect(module).toBeInstanceOf(WebAssembly.Module);
  });

  // A stalled machine can only make this prove less: the timeout is always after a step of the schedule.
  it("an interval keeps to its schedule after a late tick", async () => {
    const period = 60;
    const order = [];
    let interval;
    await new Promise((resolve) => {
      interval = setInterval(() => {
        if (order.push("tick") > 1) return;
        const untilNextStep = period - ((Date.now() - started - 2) % period);
        setTimeout(() => resolve(order.push("timeout")), untilNextStep + 2);
      }, period);
      const started = Date.now();
      while (Date.now() < started + 1.5 * period);
    });
    clearInterval(interval);
    expect(order.slice(0, 2)).toEqual(["tick", "tick"]);
  });
});

describe("NSNotificationCenter", () => {
  const centre = NSNotificationCenter.defaultCenter;

  it("skips an observer that has been collected", async () => {
    const hear = jasmine.createSpy();
    const Listener = NSObject.extend({ hear: () => hear() }, { exposedMethods: { hear: {} } });
    const kept = Listener.new();
    (() => [kept, Listener.new()].forEach((each) => centre.addObserverSelectorNameObject(each, "hear", "Dead", null)))();
    await settle();
    centre.postNotificationNameObject("Dead", null);
    centre.removeObserver(kept);
    expect(hear).toHaveBeenCalledTimes(1);
  });

  it("calls a block until it is removed", () => {
    const names = [];
    const token = centre.addObserverForNameObjectQueueUsingBlock("Ping", null, null, (note) => names.push(note.name));
    centre.postNotificationNameObject("Ping", null);
    centre.removeObserver(token);
    centre.postNotificationNameObject("Ping", null);
    expect(names).toEqual(["Ping"]);
  });
});

describe("libdispatch", () => {
  const main = dispatch_get_main_queue();

  it("runs a function before dispatch_sync returns, and passes its exception on", () => {
    const queue = dispatch_queue_create("own", DISPATCH_QUEUE_SERIAL);
    let current;
    dispatch_sync(queue, () => (current = dispatch_get_current_queue()));
    expect(current).toBe(queue);
    expect(() => dispatch_barrier_sync(queue, () => JSON.parse(""))).toThrowError(SyntaxError);
    dispatch_sync(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_LOW, 0), () => (current = "global"));
    expect([current, dispatch_queue_get_label(queue), dispatch_get_current_queue()]).toEqual(["global", "own", main]);
  });

  it("refuses a dispatch_sync that would deadlock", async () => {
    const refusal = (queue) => expect(() => dispatch_sync(queue, fail)).toThrowError(/would deadlock/);
    const queue = dispatch_queue_create("busy", null);
    refusal(main);
    await inBackground(() => [main, backgroundQueue].forEach(refusal));
    dispatch_sync(queue, () => refusal(queue));
    await new Promise((resolve) => {
      dispatch_async(queue, resolve);
      refusal(queue);
    });
    dispatch_sync(queue, () => {});
  });

  it("refuses a dispatch_sync onto a queue whose microtask waits further out", async () => {
    const [outer, inner] = ["outer", "inner"].map((label) => dispatch_queue_create(label, null));
    const reenter = () => dispatch_sync(inner, () => dispatch_sync(outer, fail));
    const attempt = new Promise((resolve, reject) => dispatch_async(outer, () => Promise.resolve().then(reenter).then(resolve, reject)));
    await expectAsync(attempt).toBeRejectedWithError(/would deadlock/);
  });

  it("runs a function on its queue once the time of dispatch_after has come", async () => {
    const started = Date.now();
    const when = dispatch_time(dispatch_time(DISPATCH_TIME_NOW, 10 * NSEC_PER_MSEC), 10 * NSEC_PER_MSEC);
    dispatch_after(dispatch_time(DISPATCH_TIME_FOREVER, 1), main, fail);
    const queue = await new Promise((resolve) => dispatch_after(when, backgroundQueue, () => resolve(dispatch_get_current_queue())));
    expect(queue).toBe(backgroundQueue);
    expect(Date.now() - started).toBeGreaterThanOrEqual(19);
  });

  it("notifies of a group once all have left it", async () => {
    const group = dispatch_group_create();
    const steps = [];
    dispatch_group_enter(group);
    dispatch_group_async(group, backgroundQueue, () => {
      steps.push("async");
      setTimeout(() => dispatch_group_leave(group, steps.push("left")), 0);
    });
    await new Promise((resolve) => dispatch_group_notify(group, main, () => resolve(steps.push("notified"))));
    expect(steps).toEqual(["async", "left", "notified"]);
    expect(() => dispatch_group_leave(group)).toThrowError(/no dispatch_group_enter/);
  });

  it("refuses what is no queue, group or time", () => {
    expect(() => dispatch_sync({}, fail)).toThrowError(TypeError);
    expect(() => dispatch_after("soon", main, fail)).toThrowError(TypeError);
    expect(() => dispatch_time(0, "soon")).toThrowError(TypeError);
    expect(() => dispatch_group_enter(main)).toThrowError(TypeError);
    expect(() => dispatch_queue_get_label(5)).toThrowError(TypeError);
  });
});
