// The operations for the owners that apps have, and for values that pass between runtimes.
// app_owners.mm is their native half. As in driver.js, no closure holds a wrapper by accident.
"use strict";

/**
 * @param {Record<string, any>} driver What driver.js lends it.
 * @returns {Record<string, Function>} Operations, by opcode, and what the driver needs of them.
 */
globalThis.fuzzAppOperations = ({ isWorker, sight, hand, held, shapeOf, report, nextTask }) => {
  /** @type {(object: any, name: string) => any} What is an accessor on one surface, and a call on the other. */
  const property = (object, name) => (typeof object[name] === "function" ? object[name]() : object[name]);
  const observeWays = fuzzVocabulary.operations.find(({ name }) => name === "kObserve").choices[2];

  /** @type {{name: number, resolve: Function, reject: Function}[]} */
  let promises = [];
  /** @type {Map<number, any>} */
  const borrowed = new Map();

  /**
   * The model counts wrappers, and has no name for Foundation's own objects.
   * @param {any} object
   * @param {(object: any) => void} [use]
   */
  function briefly(object, use) {
    use?.(object);
    if (object !== null) __releaseNativeCounterpart(object);
  }

  /** @type {(timer: any) => void} */
  const schedule = (timer) =>
    briefly(timer, () =>
      briefly(property(NSRunLoop, isWorker ? "currentRunLoop" : "mainRunLoop"), (loop) =>
        loop.addTimerForMode(timer, NSDefaultRunLoopMode),
      ),
    );
  const longAgo = new Date(0);

  // ---- Promises ----

  /** @type {(target: object) => (id: number) => object} */
  const continuation = (target) => (id) => {
    report("timer", id);
    return target;
  };

  /** @type {Record<string, (executor: Function, goOn: Function) => unknown>} */
  const waits = {
    async await(executor, goOn) {
      try {
        goOn(await new Promise(executor));
      } catch (id) {
        goOn(id);
      }
    },
    then: (executor, goOn) => new Promise(executor).then(goOn, goOn),
    all: (executor, goOn) => Promise.all([new Promise(executor), 0]).then(([id]) => goOn(id), goOn),
    adopting: (executor, goOn) => new Promise((resolve) => resolve({ then: executor })).then(goOn, goOn),
  };

  /** @type {(name: number) => (resolve: Function, reject: Function) => void} */
  const executorFor = (name) => (resolve, reject) => void promises.push({ name, resolve, reject });

  // ---- Observers ----

  /** @type {(name: number, target: object) => (news: any) => void} */
  const blockObserver = (name, target) => (news) => {
    report("heard", name);
    briefly(news);
    void target;
  };

  /** @type {(observer: any, news: any) => void} */
  function hear(observer, news) {
    sight("met", observer.fuzzName(), observer);
    report("heard", observer.fuzzName());
    briefly(news);
  }

  /** @type {Record<string, (x: number, y: number, way: number) => void>} */
  const observers = {
    notification(x, y, way) {
      briefly(NSNotificationCenter.defaultCenter, (centre) =>
        centre.addObserverSelectorNameObject(held(y), "fuzzHear:", fuzzNotificationOf(x), null),
      );
      fuzzDidObserve(x, way, held(y));
    },
    "key-value"(x, y, way) {
      held(x).addObserverForKeyPathOptionsContext(held(y), "fuzzLevel", NSKeyValueObservingOptions.New, null);
      fuzzDidObserve(x, way, held(y));
    },
    delegate: (x, y) => held(x).setFuzzDelegate(held(y)),
    block(x, y, way) {
      briefly(NSNotificationCenter.defaultCenter, (centre) => {
        const observer = blockObserver(y, held(y));
        const token = centre.addObserverForNameObjectQueueUsingBlock(fuzzNotificationOf(x), null, null, observer);
        briefly(token, () => fuzzDidObserve(x, way, token));
      });
    },
  };

  // ---- The run loop ----

  /** @type {Record<string, (target: any) => void>} */
  const deferrals = {
    timer: (target) =>
      schedule(NSTimer.alloc().initWithFireDateIntervalTargetSelectorUserInfoRepeats(longAgo, 0, target, "fuzzFire:", null, false)),
    delayed(target) {
      target.performSelectorWithObjectAfterDelay("fuzzFire:", null, 0);
      // No delay is a tenth of a millisecond, and the next turn must find that over.
      for (const end = Date.now() + 1; Date.now() <= end; );
    },
    "main-thread": (target) => target.performSelectorOnMainThreadWithObjectWaitUntilDone("fuzzFire:", null, false),
    operation: (target) =>
      briefly(NSInvocationOperation.alloc().initWithTargetSelectorObject(target, "fuzzFire:", null), (operation) =>
        briefly(property(NSOperationQueue, "mainQueue"), (queue) => queue.addOperation(operation)),
      ),
  };

  /** @type {(task: () => void) => (timer: any) => void} */
  const timerBlock = (task) => (timer) => briefly(timer, task);

  // ---- Another runtime's values ----

  /** @type {Record<string, (value: any) => number | null | undefined>} */
  const readers = {
    function: (block) => block(0),
    array: (array) => array[0],
    object: (dictionary) => dictionary.objectForKey("number"),
    map: (dictionary) => dictionary.objectForKey("number"),
    bytes: (buffer) => new Int32Array(buffer)[0],
  };

  return {
    kPromise: (x, way) => void waits[way](executorFor(x), continuation(held(x))),
    kResolve(x, rejects) {
      for (const { name, resolve, reject } of promises) {
        if (name === x) (rejects ? reject : resolve)(nextTask());
      }
      promises = promises.filter(({ name }) => name !== x);
    },
    kObserve: (x, y, way) => void observers[way](x, y, observeWays.indexOf(way)),
    kDefer: (x, way) => void deferrals[way](held(x)),

    kShare: (x, y) => hand(y, new Int32Array(interop.bufferFromData(held(x)))),
    kBorrow(x) {
      const value = shapeOf(x) === "function" ? fuzzNamedFunction(x) : fuzzNamed(x);
      borrowed.set(x, shapeOf(x) === "bytes" ? interop.bufferFromData(value) : value);
    },
    kConsult(x) {
      const number = readers[shapeOf(x)](borrowed.get(x));
      return number == null ? { text: "nothing" } : { number };
    },
    kGiveBack: (x) => void borrowed.delete(x),

    /** @type {(kind: string, task: () => void) => void} */
    post(kind, task) {
      if (kind === "operation") {
        briefly(property(NSOperationQueue, "mainQueue"), (queue) => queue.addOperationWithBlock(task));
      } else {
        schedule(NSTimer.alloc().initWithFireDateIntervalRepeatsBlock(longAgo, 0, false, timerBlock(task)));
      }
    },
    reset() {
      promises = [];
      borrowed.clear();
    },
    overrides: {
      fuzzHear(news) {
        hear(this, news);
      },
      observeValueForKeyPathOfObjectChangeContext(path, subject, change) {
        if (path !== "fuzzLevel") return;
        sight("met", subject.fuzzName(), subject);
        hear(this, change);
      },
    },
  };
};
