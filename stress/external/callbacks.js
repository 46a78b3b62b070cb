// Native threads let go of callbacks while the script gives more. Each holds an object, which must
// die in the end.
// The hazard: a callback is let go while the script gives another, or collects.
globalThis.fuzzScenario = {
  needs: ["callbacks"],
  usualObjects: 200,

  /** @type {(round: Record<string, any>) => Promise<number>} */
  play(round) {
    const holding = (/** @type {object} */ object) => () => void object;
    return round.race("empty", async () => {
      for (let step = 0; step < 8; step++) {
        for (let slot = 0; slot < round.objects; slot++) round.entrust(slot, holding(round.make()));
        round.collect();
        await round.turn();
      }
    });
  },
};
