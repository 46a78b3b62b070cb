// A million wrappers live through collections on either side, and then die in one batch.
// The hazard: all of them are handed to the main thread at once.
const { anyObject, demand, onMain, onQueue, scenario, turn } = require("../support.js");

const STEPS = 16;

/** @type {(round: import("../support.js").Round) => Promise<void>} */
async function holdAll(round) {
  const held = [];
  await onMain(STEPS, (step) => {
    while (held.length < (round.objects * (step + 1)) / STEPS) {
      const object = anyObject(round);
      object.requireMainThread();
      if (held.length % 16 === 0) object.position = held.length;
      held.push(object);
    }
  });
  await onQueue(0, 1, () => gc());
  demand(round.gained("collected") === 0, "state", "a wrapper was retired while it was held");
  for (let i = 0; i < held.length; i += 16) {
    demand(held[i].position === i && held[i].retainCount() === 1, "state", "a held wrapper changed", i);
  }
  await onQueue(0, 1, () => {
    held.length = 0;
    gc();
  });
}

scenario(1_000_000, async (round) => {
  await holdAll(round);
  await turn();
  return Number(round.gained("queuedReleases") === round.objects);
});
