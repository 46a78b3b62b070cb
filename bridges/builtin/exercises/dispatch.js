// The functions of libdispatch, from the main thread. `libdispatch` has the rest.
"use strict";

const { refused, same } = require("./support/checks.js");

/** @param {number} n */
exports.run = async (n) => {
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
};
