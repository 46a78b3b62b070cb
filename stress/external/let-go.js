// Native threads give up the last ownerships while the script collects, and looks at what is left.
// The hazard: a release arrives while the script does either.
globalThis.fuzzScenario = {
  usualObjects: 2000,

  /** @type {(round: Record<string, any>) => Promise<number>} */
  async play(round) {
    for (let slot = 0; slot < round.objects; slot++) round.put(slot, Object.assign(round.make(), { fuzzSlot: slot }));
    await round.turn();
    return round.race("empty", async () => {
      for (let step = 0; step < 4; step++) {
        round.collect();
        for (let i = 0; i < round.objects / 8; i++) {
          const slot = round.below(round.objects);
          const object = round.lend(slot);
          if (object == null || !round.keepsState) continue;
          round.demand(object.fuzzSlot === slot, "state", "an object that was always owned lost its property");
        }
        await round.turn();
      }
    });
  },
};
