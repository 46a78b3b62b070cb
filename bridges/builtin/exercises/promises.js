// Promises keep the language's rules, and settle on the thread that made them.
"use strict";

const { Choices, after, alike, mistyped, raise, range, same, sizeOf } = require("./support/checks.js");

/** @type {(work: () => void) => void} */
const inBackground = (work) => dispatch_async(dispatch_get_global_queue(0, 0), work);

/** @returns {{promise: Promise<unknown>, resolve: Function, reject: Function}} */
function deferred() {
  const made = {};
  made.promise = new Promise((resolve, reject) => Object.assign(made, { resolve, reject }));
  return made;
}

/** @type {(promise: Promise<unknown>) => Promise<unknown[]>} */
const fateOf = (promise) =>
  promise.then(
    (value) => ["fulfilled", value],
    (reason) => ["rejected", reason],
  );

/** @param {number} n */
async function checkRules(n) {
  class Derived extends Promise {}
  alike(
    [Promise.resolve().constructor, (async () => {})() instanceof Promise, new Derived(() => {}).then() instanceof Derived],
    [Promise, true, true],
  );
  alike(Object.keys(Promise.prototype), []);
  mistyped(() => new Promise(n));

  const own = deferred();
  own.resolve(own.promise);
  let reads = 0;
  const plain = {
    get then() {
      return ++reads;
    },
  };
  const fates = [
    [own.promise, "rejected", { name: "TypeError" }],
    [new Promise(() => raise(n)), "rejected", n],
    [new Promise((resolve, reject) => [resolve(n), reject(0), resolve(0)]), "fulfilled", n],
    [new Promise((resolve) => resolve(null)), "fulfilled", null],
    [
      new Promise((resolve) =>
        resolve({
          get then() {
            throw n;
          },
        }),
      ),
      "rejected",
      n,
    ],
    [
      new Promise((resolve) =>
        resolve({
          n,
          then(inner) {
            inner(this.n);
          },
        }),
      ),
      "fulfilled",
      n,
    ],
    [new Promise((resolve) => resolve(Object.assign(() => {}, { then: (_, reject) => reject(n) }))), "rejected", n],
    [new Promise((resolve) => resolve(plain)).then((value) => value === plain), "fulfilled", true],
  ];
  alike(
    await Promise.all(fates.map(([promise]) => fateOf(promise))),
    fates.map(([, ...fate]) => fate),
  );

  // An `await` takes one microtask.
  const order = [];
  (async () => order.push(await new Promise((resolve) => resolve("await"))))();
  queueMicrotask(() => order.push("next"));
  await after(0);
  alike(order, ["await", "next"]);
}

/** @param {number} n */
async function checkThreads(n) {
  const choices = new Choices(n);
  const home = fuzzThreadNumber();
  const all = range(sizeOf(n, 1025) + 1, () => ({ ...deferred(), rejects: choices.flag() }));
  const seen = [];
  const settled = all.map(({ promise }) => fateOf(promise).then((fate) => seen.push([...fate, fuzzThreadNumber()])));
  inBackground(() =>
    all.forEach(({ resolve, reject, rejects }, i) => (rejects ? [reject(i), resolve(-1)] : [resolve(i), reject(-1)])),
  );
  await Promise.all(settled);
  alike(
    seen,
    all.map(({ rejects }, i) => [rejects ? "rejected" : "fulfilled", i, home]),
  );

  // A thenable is followed home, through any number of them.
  const thenable = (depth) =>
    depth === 0
      ? n
      : Object.assign(depth % 2 === 0 ? {} : () => {}, { then: (resolve) => inBackground(() => resolve(thenable(depth - 1))) });
  for (const depth of [1, 2, sizeOf(n, 9)])
    alike([await new Promise((resolve) => resolve(thenable(depth))), fuzzThreadNumber()], [n, home]);

  // One that another thread made settles where it is resolved.
  const threads = await new Promise((done) =>
    inBackground(() => {
      const there = fuzzThreadNumber();
      new Promise((resolve) => resolve()).then(() => done([there, fuzzThreadNumber()]));
    }),
  );
  alike([threads[0] === home, threads[1]], [false, threads[0]]);
}

/** @param {number} n */
exports.run = async (n) => {
  const order = [];
  setTimeout(() => order.push("task"), 0);
  queueMicrotask(() => order.push("microtask"));
  const rejected = Promise.reject(n);
  same(await rejected.catch((reason) => reason), n);
  await after(0);
  same(order.join(), "microtask,task");
  await checkRules(n);
  await checkThreads(n);
};
