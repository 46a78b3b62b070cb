// Objects are wrapped again, on any thread, while the main thread drains their releases.
// The hazard: a new wrapper takes over a release that was queued.
const { anyObject, demand, onMain, onQueues, scenario } = require("../support.js");

// A constructor that returns its argument lets a subclass mark a wrapper where no mode mirrors it.
class Mark extends function (target) { return target; } {
  #marked = true;

  /** @type {(wrapper: object) => boolean} Says whether it had no mark yet. */
  static put(wrapper) {
    return !(#marked in wrapper) && new Mark(wrapper).#marked;
  }
}

/** @type {(round: import("../support.js").Round) => number[]} */
function abandon(round) {
  return Array.from({ length: round.objects }, (_, slot) => {
    const object = anyObject(round);
    Mark.put(object);
    stressPutWeak(slot, object);
    return object.serial();
  });
}

scenario(400, async (round) => {
  stressResetSlots(round.objects);
  const serials = abandon(round);
  let takeOvers = 0;
  function rewrap() {
    for (let i = 0; i < round.objects / 4; i++) {
      const slot = round.below(round.objects);
      const object = stressLoadWeak(slot);
      if (object === null) continue;
      takeOvers += Mark.put(object);
      demand(object.serial() === serials[slot], "identity", "a wrapper stands for another object");
      demand(object.retainCount() === 1, "retain-count", "a take-over left a wrong count", object.retainCount());
    }
  }
  await Promise.all([
    onQueues(round.threads, 3, () => {
      gc();
      rewrap();
    }),
    onMain(6, rewrap),
  ]);
  return takeOvers;
});
