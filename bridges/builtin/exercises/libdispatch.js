// Queues, groups and times, and what each function refuses.
"use strict";

const { Choices, alike, mistyped, raise, range, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { allInside } = require("./support/scratch.js");

const nothing = () => {};
const deadlock = /^dispatch_sync would deadlock/;

/** @type {(queue: object, work?: () => unknown) => Promise<unknown>} */
const on = (queue, work = nothing) =>
  new Promise((resolve, reject) =>
    dispatch_async(queue, () => {
      try {
        resolve(work());
      } catch (error) {
        reject(error);
      }
    }),
  );

exports.inside = {
  /** @type {(runtime: object, n: number) => void} */
  refusals(_, n) {
    const [queue, group] = [dispatch_queue_create(null, undefined), dispatch_group_create()];
    const takers = {
      dispatch_async: [],
      dispatch_sync: [],
      dispatch_after: [0],
      dispatch_group_async: [group],
      dispatch_group_notify: [group],
    };
    for (const [name, leading] of Object.entries(takers)) {
      for (const rest of [
        [{}, nothing],
        [queue, n],
        [interop.handleof(queue), nothing],
      ]) {
        mistyped(() => globalThis[name](...leading, ...rest), new RegExp(`^${name} expects a queue and a function`));
      }
    }
    const miscounted = [
      () => dispatch_async(queue, nothing, n),
      () => dispatch_sync(queue, nothing, n),
      () => dispatch_after(0, queue, nothing, n),
      () => dispatch_get_main_queue(n),
      () => dispatch_get_current_queue(n),
      () => dispatch_get_global_queue(0),
      () => dispatch_queue_create(""),
    ];
    for (const misuse of miscounted) refused(misuse, /^Actual arguments count/);
    const misuses = [
      () => dispatch_get_global_queue(1, 0),
      () => dispatch_get_global_queue("0", 0),
      () => dispatch_get_global_queue(0, null),
      () => dispatch_queue_create(n, null),
      () => dispatch_queue_create("", {}),
      () => dispatch_queue_get_label({}),
      () => dispatch_queue_get_label(),
      () => dispatch_time(0),
      () => dispatch_after(NaN, queue, nothing),
      () => dispatch_after("0", queue, nothing),
    ];
    for (const misuse of misuses) mistyped(misuse, /^dispatch_\w+ expects/);
    for (const use of [dispatch_group_enter, dispatch_group_leave]) mistyped(() => use({}), /dispatch_group_create/);
    refused(() => dispatch_group_leave(group), /no dispatch_group_enter/);
    refused(() => dispatch_sync(dispatch_get_main_queue(), nothing), deadlock);
  },

  /** @type {(runtime: any, n: number) => Promise<void>} */
  async queues(runtime, n) {
    const choices = new Choices(n);
    const [queue, other] = [`é${n}`, "other"].map((label) => dispatch_queue_create(label, null));
    const shared = dispatch_get_global_queue(choices.among(Object.values(qos_class_t)), 0);
    alike(
      [dispatch_queue_get_label(queue), dispatch_get_global_queue(2, 0) === dispatch_get_global_queue(-2, 0)],
      [`é${n}`, false],
    );
    const order = [];
    for (const i of range(sizeOf(n, 1025))) choices.among([dispatch_async, dispatch_barrier_async])(queue, () => order.push(i));
    refused(() => dispatch_sync(queue, nothing), deadlock);
    alike(await on(queue, () => [dispatch_get_current_queue(), dispatch_queue_get_label(null), order]), [
      queue,
      `é${n}`,
      range(sizeOf(n, 1025)),
    ]);

    // Once its functions have finished, in whatever way, a queue can be waited for.
    dispatch_async(queue, () => raise("from a queue"));
    await on(queue);
    alike(
      runtime.takeOutput().map(([, message]) => message),
      ["from a queue"],
    );
    same(
      thrownBy(() => dispatch_sync(queue, () => raise(n))),
      n,
    );
    let calls = 0;
    dispatch_barrier_sync(queue, () =>
      dispatch_sync(other, () => (++calls, refused(() => dispatch_sync(queue, nothing), deadlock))),
    );
    dispatch_async(shared, nothing);
    dispatch_sync(shared, () => dispatch_sync(shared, () => ++calls));
    same(calls, 2);

    // In a microtask the queue's function has returned, and yet the queue is busy.
    const inMicrotask = (work) => on(queue, () => Promise.resolve().then(work));
    await inMicrotask(() => void refused(() => dispatch_sync(queue, nothing), deadlock));
    await inMicrotask(() => dispatch_sync(other, () => refused(() => dispatch_sync(queue, nothing), deadlock)));
  },

  /** @type {(runtime: any, n: number) => Promise<void>} */
  async groups(runtime, n) {
    const [queue, group] = [dispatch_queue_create("groups", null), dispatch_group_create()];
    const size = sizeOf(n, 513);
    const steps = [];
    // A group can be used again.
    for (let round = 0; round < 2; round++) {
      for (let i = 0; i <= size; i++) dispatch_group_enter(group);
      for (const name of ["first", "second"]) dispatch_group_notify(group, queue, () => steps.push(name));
      for (let i = 0; i < size; i++) dispatch_group_leave(group);
      await on(queue);
      alike(steps, []);
      dispatch_group_async(group, queue, () => steps.push("work") && raise("from a group"));
      dispatch_group_leave(group);
      await new Promise((resolve) => dispatch_group_notify(group, queue, resolve));
      alike(
        [steps.splice(0), runtime.takeOutput().map(([, message]) => message)],
        [["work", "first", "second"], ["from a group"]],
      );
    }
    await new Promise((resolve) => dispatch_group_notify(group, queue, resolve));
  },

  /** @type {(runtime: object, n: number) => Promise<void>} */
  async times(_, n) {
    const queue = dispatch_queue_create("times", null);
    const now = dispatch_time(DISPATCH_TIME_NOW, 0);
    alike(
      [dispatch_time(now, 0), dispatch_time(now, NSEC_PER_SEC) > now, dispatch_time(BigInt(now), -1000n) < now],
      [now, true, true],
    );
    alike(
      [dispatch_time(now, -1e30), dispatch_time(now, 1e30), dispatch_time(DISPATCH_TIME_FOREVER, -1e18)],
      [1, DISPATCH_TIME_FOREVER, DISPATCH_TIME_FOREVER],
    );

    dispatch_after(DISPATCH_TIME_FOREVER, queue, () => raise("for ever has passed"));
    const order = [];
    for (const past of [DISPATCH_TIME_NOW, now]) dispatch_after(past, queue, () => order.push("past"));
    alike(await on(queue, () => [...order]), ["past", "past"]);

    const [start, delay] = [fuzzMilliseconds(), 1.5 + (n & 1)];
    const found = await new Promise((resolve) =>
      dispatch_after(dispatch_time(DISPATCH_TIME_NOW, delay * NSEC_PER_MSEC), queue, () =>
        resolve([dispatch_get_current_queue(), fuzzMilliseconds() - start > delay - 0.1]),
      ),
    );
    alike(found, [queue, true]);
  },
};

exports.run = allInside(module);
