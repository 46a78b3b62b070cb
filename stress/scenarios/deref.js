// Scripts load WeakRefs while native threads give up the last ownerships.
// The hazard: native code lets go while a `deref` runs. Only in canary mode is that the last
// release; in the others a wrapper remains, for the next collection to judge.
const { Extended, demand, onMain, onQueues, scenario, turn } = require("../support.js");

/** @type {(slot: number) => {serial: number, reference: WeakRef<any>}} */
function entrust(slot) {
  const object = new Extended();
  stressPut(slot, object);
  return { serial: object.serial(), reference: new WeakRef(object) };
}

/** @type {(object: any) => number | undefined} A finalized wrapper may be given, but not used. */
function serialOf(object) {
  return `${object}`.startsWith("[released") ? undefined : object?.serial();
}

scenario(400, async (round) => {
  stressResetSlots(round.objects);
  const entrusted = Array.from({ length: round.objects }, (_, slot) => entrust(slot));
  await turn();
  gc();

  let next = 0;
  let raced = 0;
  function race() {
    if (next === round.objects) return;
    const slot = next++;
    const { serial, reference } = entrusted[slot];
    stressClearLater(round.below(round.threads), slot);
    if (round.below(32) === 0) gc();
    // A `deref` that succeeds keeps the object, so only the first can meet the last release.
    for (let wait = round.below(40); wait > 0 && !stressIsEmpty(slot); wait--);
    const wasOwned = !stressIsEmpty(slot);
    const found = serialOf(reference.deref());
    const isOwned = !stressIsEmpty(slot);
    raced += wasOwned && !isOwned;
    demand(found !== undefined || !isOwned, "weak-collection", "a WeakRef to an owned object is empty");
    demand(found === undefined || found === serial, "identity", "a WeakRef gave another object");
  }
  const steps = Math.ceil(round.objects / (round.threads + 1));
  await Promise.all([onQueues(round.threads, steps, race), onMain(steps, race)]);
  return raced;
});
