// Workers start and end, as either side asks, while native queues call their functions.
// The hazard: a function that has answered is called again as its runtime goes.
const { anyObject, onQueue, scenario } = require("../support.js");

/** @type {(round: import("../support.js").Round, slot: number) => Promise<void>} */
function runWorker({ below, threads }, slot) {
  const worker = new Worker("../worker.js");
  worker.postMessage({ slot, shared: slot + threads, closesAfter: below(2) ? 1 + below(200) : 0 });
  return new Promise((resolve) => {
    worker.onmessage = () => {
      stressCallUntilRefusedLater(slot, slot);
      setTimeout(() => resolve(worker.terminate()), below(10));
    };
  });
}

scenario(16, async (round) => {
  stressResetSlots(2 * round.threads);
  for (let slot = 0; slot < round.threads; slot++) stressPut(slot + round.threads, anyObject(round));
  const workers = Array.from({ length: round.threads }, (_, slot) => runWorker(round, slot));
  await Promise.all([...workers, onQueue(0, 2, () => gc())]);
  return 0;
});
