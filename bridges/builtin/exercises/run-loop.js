// Foundation's timers and queues on the main thread.
"use strict";

const { after, property, same } = require("./support/checks.js");

let Target;

/** @param {{done: Function}} order */
function fire({ done }) {
  done();
}

/** @param {Function} done */
function delay(done) {
  Target ??= NSObject.extend({ fire }, { exposedMethods: { fire: { params: [NSObject] } } });
  Target.new().performSelectorWithObjectAfterDelay("fire", { done }, 0);
}

exports.delay = delay;

/** @param {number} n */
exports.run = async (n) => {
  const onMain = (start) => new Promise((resolve) => start(() => resolve(NSThread.isMainThread)));
  const queue = NSOperationQueue.new();
  // None of these keeps the event loop running.
  const running = setInterval(() => {}, 1);
  try {
    const found = await Promise.all([
      onMain((done) => NSTimer.scheduledTimerWithTimeIntervalRepeatsBlock((n & 1) / 1000, false, done)),
      onMain(delay),
      onMain((done) => queue.addOperationWithBlock(() => property(NSOperationQueue, "mainQueue").addOperationWithBlock(done))),
    ]);
    // Waiting for the queue would keep the Locker from its thread.
    while (property(queue, "operationCount") > 0) await after(1);
    same(found.join(), "true,true,true");
  } finally {
    clearInterval(running);
  }
};
