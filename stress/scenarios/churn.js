// Wrappers come and go while background queues collect.
// The hazard: a collection off the main thread finds an object that must die on it.
const { anyCollection, anyObject, onMain, onQueues, scenario } = require("../support.js");

const STEPS = 20;

scenario(4000, async (round) => {
  await Promise.all([
    onMain(STEPS, () => {
      for (let i = 0; i < round.objects / STEPS; i++) {
        const object = anyObject(round);
        object.requireMainThread();
        if (round.below(4) === 0) object.property = i;
      }
    }),
    onQueues(round.threads, Math.ceil(STEPS / round.threads), () => {
      for (let i = 0; i < 50; i++) anyObject(round);
      anyCollection(round);
    }),
  ]);
  return round.gained("queuedReleases");
});
