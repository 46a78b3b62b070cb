// Native threads retain and release objects that only the script owns, so that each count keeps
// crossing between one owner and two. Afterwards the bridge must know who owns them.
// The hazard: a crossing happens while the script collects or turns.
globalThis.fuzzScenario = {
  usualObjects: 64,

  /** @type {(round: Record<string, any>) => Promise<number>} */
  async play(round) {
    const held = Array.from({ length: round.objects }, (_, slot) => Object.assign(round.make(), { fuzzSlot: slot }));
    held.forEach((object, slot) => round.put(slot, object, "unretained"));
    const hazards = await round.race("touch", async () => {
      for (let step = 0; step < 4; step++) {
        round.collect();
        await round.turn();
      }
    });

    held.splice(0).forEach((object, slot) => round.put(slot, object));
    await round.turn();
    round.collect();
    await round.turn();
    for (let slot = 0; slot < round.objects && round.keepsState; slot++) {
      round.demand(round.lend(slot).fuzzSlot === slot, "state", "an owned object lost its property");
    }
    return hazards;
  },
};
