// Native threads load weak references to objects that the script has dropped, while it collects.
// The hazard: a load succeeds between the death of a wrapper and the release of its object.
globalThis.fuzzScenario = {
  needs: ["native-weak"],
  usualObjects: 200,

  /** @type {(round: Record<string, any>) => Promise<number>} */
  play: (round) =>
    round.race("touch", async () => {
      for (let step = 0; step < 8; step++) {
        for (let slot = 0; slot < round.objects; slot++) round.put(slot, round.make(), "weak");
        round.collect();
        await round.turn();
      }
    }),
};
