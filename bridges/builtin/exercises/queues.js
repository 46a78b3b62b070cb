// The main queue, and what runs beside it.
"use strict";

const { Choices, after, alike, range, same, sizeOf } = require("./support/checks.js");

/** @param {number} n */
exports.run = async (n) => {
  const isMainOn = (queue) =>
    new Promise((resolve) => {
      dispatch_async(queue, () => {
        const isMain = NSThread.isMainThread;
        dispatch_async(dispatch_get_main_queue(), () => resolve(isMain));
      });
    });
  same(await isMainOn(dispatch_get_main_queue()), true);
  same(await isMainOn(dispatch_get_global_queue(qos_class_t.QOS_CLASS_DEFAULT, 0)), false);
  same(await isMainOn(dispatch_queue_create(`queue${n}`, null)), false);

  const choices = new Choices(n);
  const posts = [(task) => setTimeout(task, 0), (task) => dispatch_async(dispatch_get_main_queue(), task)];
  const order = [];
  for (const i of range(sizeOf(n))) choices.among(posts)(() => order.push(i));
  await after(0);
  alike(order, range(sizeOf(n)));
  same(dispatch_get_current_queue(), dispatch_get_main_queue());
};
