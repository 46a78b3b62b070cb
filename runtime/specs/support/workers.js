const { turn } = require("./helpers.js");

/** @returns {Worker} One that answers ask(). */
function startWorker() {
  return new Worker("./worker.js");
}

/**
 * Calls a copy of `work` in the worker, where it sees none of its surrounding variables.
 * @param {Worker} worker
 * @param {Function} work
 * @param {unknown} [input]
 * @returns {Promise<unknown>}
 */
function ask(worker, work, input) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage({ source: String(work), input });
  });
}

/**
 * Like ask(), but gives the message that `work` has the worker post later.
 * @param {Worker} worker
 * @param {Function} work
 * @returns {Promise<unknown>}
 */
async function askLater(worker, work) {
  await ask(worker, work);
  return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
}

/**
 * Waits for what another thread brings about and does not announce. Jasmine's timeout bounds it.
 * @param {() => boolean} condition
 */
async function until(condition) {
  while (!condition()) await turn();
}

module.exports = { ask, askLater, startWorker, until };
