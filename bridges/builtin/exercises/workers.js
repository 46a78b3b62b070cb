// Two workers of the case's runtime. `messages` has the rest.
"use strict";

const { refused, same } = require("./support/checks.js");

/** @param {number} n */
exports.run = async (n) => {
  const workers = [0, 1].map(() => new Worker("./support/echo_worker.js"));
  const ask = (worker, order, content) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve(message) ?? true;
      worker.postMessage({ order, content });
    });
  const [first, second] = workers;
  try {
    same((await ask(first, "echo", new Map([[1, Int32Array.of(n)]]))).get(1)[0], n);
    refused(() => first.postMessage(() => n));
    same(/thrown/.test(await ask(first, "throw", "thrown")), true);
    same(/process-wide/.test(await ask(second, "configure")), true);
    const names = await Promise.all(workers.map((each) => ask(each, "extend", `FuzzRace${n >>> 0}_`)));
    same(new Set(names).size, 2);
    same(await ask(first, "close"), "closed");
  } finally {
    for (const worker of [...workers, second]) worker.terminate();
  }
};
