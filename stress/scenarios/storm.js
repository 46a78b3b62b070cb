// Native threads retain and release the same objects, whose only other owner is the bridge.
// The hazard: a second retain arrives while one takes the count from 1 to 2.
const { Extended, demand, nativeJobs, onQueue, scenario, turn } = require("../support.js");

/** @type {(round: import("../support.js").Round) => Promise<void>} */
async function storm({ below, threads, objects }) {
  const held = Array.from({ length: objects }, (_, i) => Object.assign(new Extended(), { i }));
  for (const object of held) {
    // It takes two to race, whatever was asked for.
    for (let queue = 0; queue < Math.max(threads, 2); queue++) stressStormLater(queue, object, 300);
  }
  const toggle = (slot) => stressPut(slot, below(2) ? held[slot] : null);
  await nativeJobs(() => {
    held.forEach((_, slot) => toggle(slot));
    gc();
  });
  held.length = 0;
}

scenario(16, async (round) => {
  stressResetSlots(round.objects);
  await storm(round);
  // Just those that a slot was left with are protected now. The ledger shows that the rest die.
  await onQueue(0, 1, () => gc());
  await turn();
  for (let slot = 0; slot < round.objects; slot++) {
    demand(stressIsEmpty(slot) || stressGet(slot).i === slot, "state", "a property was lost", slot);
  }
  return 0;
});
