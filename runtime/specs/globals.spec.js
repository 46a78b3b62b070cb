const { inBackground, turn, withRuntime } = require("./support/helpers.js");

describe("Globals", () => {
  it("has global and console", async () => {
    expect(global).toBe(globalThis);
    await withRuntime((other) => {
      other.evaluate("console.log('one', 2); console.warn('three'); console.error('four')");
      expect(other.output).toBe("one 2\nthree\nfour\n");
    });
  });

  it("has CommonJS require", () => {
    expect(module.id).toMatch(/globals\.spec\.js$/);
    expect(require("./support/helpers.js").turn).toBe(turn);
    expect(require(module.id)).toBe(module.exports);
    expect(require("./support/data.json")).toEqual({ answer: 42 });
    expect(() => require("./support/absent.js")).toThrowError(/absent\.js/);
  });

  for (const prefix of ["", "__ns__"]) {
    it(`has ${prefix}setTimeout and its partner`, async () => {
      const calls = [];
      global[`${prefix}setTimeout`](() => calls.push("kept"), 0);
      const cleared = global[`${prefix}setTimeout`](() => calls.push("cleared"), 0);
      global[`${prefix}clearTimeout`](cleared);
      await turn();
      expect(calls).toEqual(["kept"]);
    });

    it(`has ${prefix}setInterval and its partner`, async () => {
      let calls = 0;
      await new Promise((resolve) => {
        const interval = global[`${prefix}setInterval`](() => {
          if (++calls < 3) return;
          global[`${prefix}clearInterval`](interval);
          resolve();
        }, 0);
      });
      await turn();
      await turn();
      expect(calls).toBe(3);
    });
  }

  it("has gc, also as __collect", () => {
    expect(__collect).toBe(gc);
  });

  it("has dispatch queues", async () => {
    const isMainOn = (queue) =>
      new Promise((resolve) => {
        dispatch_async(queue, () => {
          const isMain = NSThread.isMainThread;
          dispatch_async(dispatch_get_main_queue(), () => resolve(isMain));
        });
      });
    expect(await isMainOn(dispatch_get_main_queue())).toBe(true);
    expect(await isMainOn(dispatch_get_global_queue(qos_class_t.QOS_CLASS_DEFAULT, 0))).toBe(false);
    expect(await isMainOn(dispatch_queue_create("serial", null))).toBe(false);
  });

  it("has WeakRef's get(), and a clear() that only warns, once", async () => {
    expect(WeakRef.prototype.get).toBe(WeakRef.prototype.deref);
    await withRuntime((other) => {
      other.evaluate("var target = {}, reference = new WeakRef(target); reference.clear()");
      const warning = other.output;
      expect(warning).toContain("clear");
      expect(other.evaluate("reference.clear(); reference.get() === target")).toBe("true");
      expect(other.output).toBe(warning);
    });
  });
});

describe("The event loop", () => {
  it("runs main-queue blocks and zero-delay timers in the order posted", async () => {
    const order = [];
    setTimeout(() => order.push(1), 0);
    dispatch_async(dispatch_get_main_queue(), () => order.push(2));
    setTimeout(() => order.push(3));
    dispatch_async(dispatch_get_main_queue(), () => order.push(4));
    await turn();
    expect(order).toEqual([1, 2, 3, 4]);
  });

  it("runs microtasks after the outermost job only", async () => {
    const order = [];
    setTimeout(() => {
      TNSObjCTypes.new().methodWithSimpleBlock(() => queueMicrotask(() => order.push("microtask")));
      order.push("job");
    }, 0);
    setTimeout(() => order.push("next job"), 0);
    await turn();
    expect(order).toEqual(["job", "microtask", "next job"]);
  });

  it("runs a background job's microtasks on its thread", async () => {
    let isMain;
    await inBackground(() => queueMicrotask(() => (isMain = NSThread.isMainThread)));
    expect(isMain).toBe(false);
  });

  it("keeps a WeakRef's target to the end of the job, and no longer", async () => {
    const reference = (() => new WeakRef({}))();
    gc();
    expect((() => reference.deref() !== undefined)()).toBe(true);
    await turn();
    gc();
    expect(reference.deref()).toBeUndefined();
  });

  it("drains an autorelease pool after each task", async () => {
    const serial = BFTracked.make();
    BFTracked.letGoWithPool(serial);
    expect(BFTracked.fateOf(serial)).toBe("alive");
    await turn();
    expect(BFTracked.fateOf(serial)).toBe("died on main");
  });

  it("drains an autorelease pool after each background callback", async () => {
    const serial = BFTracked.make();
    await inBackground(() => BFTracked.letGoWithPool(serial));
    expect(await inBackground(() => BFTracked.fateOf(serial))).toBe("died elsewhere");
  });

  it("keeps the Locker through native calls", async () => {
    let entered = false;
    const finished = inBackground(() => (entered = true));
    const serial = BFTracked.make();
    for (let i = 0; i < 20; i++) {
      BFTracked.keepOnAnotherThread(serial);
      BFTracked.letGoOnAnotherThread(serial);
    }
    BFTracked.letGo(serial);
    expect(entered).toBe(false);
    await finished;
  });
});
