// More topics of `exercise` and `await`, under the rules of exercises.js: what apps write.
"use strict";

(function appExercises() {
  const { same, refused, property, after, beginTopics } = fuzzChecks;
  beginTopics(appExercises);

  // A class keeps its overrides for good, so these must capture nothing.
  let Reader, Target;
  /**
   * @param {unknown} parser
   * @param {string} text
   */
  function parserFoundCharacters(parser, text) {
    this.seen += text;
  }
  /** @param {Function} done */
  function delay(done) {
    Target ??= NSObject.extend({ fire }, { exposedMethods: { fire: { params: [NSObject] } } });
    Target.new().performSelectorWithObjectAfterDelay("fire", { done }, 0);
  }
  /** @param {{done: Function}} order */
  function fire({ done }) {
    done();
  }

  Object.assign(fuzzExercises, {
    constructors(n) {
      same(new NSMutableArray({ capacity: n & 7 }).count, 0);
      same(new NSDictionary({ forKeys: ["k"], objects: [n] }).objectForKey("k"), n);
      same(new NSDictionary([n], ["k"]).objectForKey("k"), n);
      same(new NSArray([n])[0], n);
      same(`${new NSString({ UTF8String: `${n}` })}`, `${n}`);
      refused(() => new NSObject(n), /^No initializer/);
      refused(() => new NSNumber(n), /^Several initializers/);
      const early = NSObject.alloc();
      early.marked = n;
      same(early.init().marked, n);

      function Decorated() {}
      __extends(Decorated, NSObject);
      Decorated.prototype.echo = (object) => object;
      const { id } = interop.types;
      __decorate([ObjC("echo:", id), __param(0, ObjCParam(id)), __metadata("type", Function)], Decorated.prototype, "echo", null);
      const instance = __decorate([NativeClass(), ObjCClass(NSLocking)], Decorated).new();
      same(instance.performSelectorWithObject("echo:", n), n);
      same(instance.conformsToProtocol(NSLocking), true);
    },

    foundation(n) {
      same(NSComparisonResult[NSComparisonResult.OrderedAscending], "OrderedAscending");
      same(NSOrderedDescending, 1);
      same(NSScanner.scannerWithString(`${n}`).scanStringIntoString(`${n}`, null), true);
      same(NSArray.arrayWithArray([n, "s"]).indexOfObjectPassingTest((element) => element === "s"), 1);
      const numbers = new interop.Reference(interop.types.int32, interop.alloc(8));
      numbers[1] = n;
      same(numbers[1], n);
      refused(() => numbers[2], /no element/);
      refused(() => (interop.alloc(4)[0] = n), /no type/);

      Reader ??= NSObject.extend({ parserFoundCharacters }, { protocols: [NSXMLParserDelegate] });
      const reader = Object.assign(Reader.new(), { seen: "" });
      const parser = NSXMLParser.alloc().initWithData(Uint8Array.from(`<a>${n}</a>`, (letter) => letter.charCodeAt(0)));
      parser.setDelegate(reader);
      same(parser.parse(), true);
      same(property(parser, "delegate"), reader);
      same(reader.seen, `${n}`);
      parser.setDelegate(null);
    },

    async "run-loop"(n) {
      // None of these keeps the event loop running.
      const running = setInterval(() => {}, 1);
      const onMain = (start) => new Promise((resolve) => start(() => resolve(NSThread.isMainThread)));
      const queue = NSOperationQueue.new();
      const found = await Promise.all([
        onMain((done) => NSTimer.scheduledTimerWithTimeIntervalRepeatsBlock((n & 1) / 1000, false, done)),
        onMain(delay),
        onMain((done) => queue.addOperationWithBlock(() => property(NSOperationQueue, "mainQueue").addOperationWithBlock(done))),
      ]);
      // Waiting for the queue would keep the Locker from its thread.
      while (property(queue, "operationCount") > 0) await after(1);
      clearInterval(running);
      same(found.join(), "true,true,true");
    },

    async engine(n) {
      const running = setInterval(() => {}, 1);
      const cell = new Int32Array(new SharedArrayBuffer(4));
      const woken = Atomics.waitAsync(cell, 0, 0).value;
      Atomics.notify(cell, 0);
      const found = [await woken, await Atomics.waitAsync(cell, 0, 0, 1 + (n & 1)).value];
      clearInterval(running);
      same(found.join(), "ok,timed-out");
    },

    async dispatch(n) {
      const queue = dispatch_queue_create(`queue${n}`, DISPATCH_QUEUE_SERIAL);
      const steps = [];
      dispatch_sync(queue, () => steps.push(dispatch_queue_get_label(dispatch_get_current_queue())));
      const group = dispatch_group_create();
      dispatch_group_async(group, queue, () => steps.push("async"));
      refused(() => dispatch_sync(queue, () => {}), /would deadlock/);
      await new Promise((resolve) => dispatch_group_notify(group, dispatch_get_main_queue(), resolve));
      const later = dispatch_time(DISPATCH_TIME_NOW, (n & 1) * NSEC_PER_MSEC);
      await new Promise((resolve) => dispatch_after(later, queue, resolve));
      same(`${steps} ${NSThread.isMainThread}`, `queue${n},async true`);
    },
  });
})();
