// Runs a round of the global `fuzzScenario` inside an outside bridge. fuzzers/fixtures/link/slots.h
// is its native side.
/* exported fuzzStressRound */
"use strict";

/**
 * @param {Record<string, any>} agent What agent.js lends it, and the round's numbers.
 * @returns {Promise<string>} "passes HAZARDS", "passes inapplicable" or "fails CHECK RULE: DETAIL".
 */
async function fuzzStressRound({ adapter, link, has, nextJob, seed, threads, objects }) {
  const { needs = [], usualObjects, play } = fuzzScenario;
  if (!needs.every(has)) return "passes inapplicable";
  const strengths = { strong: 0, weak: 1, unretained: 2 };
  const jobs = { empty: 0, touch: 1 };
  class Verdict extends Error {}

  if (fuzzKeptKind === "extended") fuzzScenario.Class ??= adapter.subclass("FuzzStress", {});
  const Class = fuzzScenario.Class ?? adapter.FuzzObject;
  let state = seed;
  const round = {
    objects: objects || usualObjects,
    keepsState: fuzzKeptKind !== "",
    /** @param {number} bound */
    below(bound) {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return Math.floor((state / 2 ** 32) * bound);
    },
    make: () => adapter.construct?.(Class) ?? new Class(),
    /** @type {(slot: number, object: any, strength?: string) => void} */
    put: (slot, object, strength = "strong") => link.put(slot, object, strengths[strength]),
    entrust: link.entrust,
    lend: link.lend,
    turn: () => new Promise((resolve) => adapter.turn(() => nextJob(resolve))),
    collect: () => (adapter.collectYoung && round.below(3) === 0 ? adapter.collectYoung() : adapter.collect()),
    /** @type {(holds: boolean, check: string, rule: string) => void} */
    demand(holds, check, rule) {
      if (!holds) throw new Verdict(`${check} ${rule}`);
    },
    /** @type {(job: string, meanwhile: () => Promise<void>) => Promise<number>} */
    async race(job, meanwhile) {
      const before = link.touches();
      link.start(jobs[job], threads);
      await meanwhile();
      const overlapped = link.touches() - before;
      while (link.stop() > 0) await round.turn();
      return overlapped >>> 0;
    },
  };

  try {
    link.slots(round.objects);
    const hazards = await play(round);
    link.slots(0);
    // As many fruitless collections in a row as the weakest promise allows, and one more.
    for (let fruitless = 0; fruitless < 5 && link.population() > 0; ) {
      const before = link.population();
      await round.turn();
      adapter.collect();
      await round.turn();
      fruitless = link.population() < before ? 0 : fruitless + 1;
    }
    if (link.population() === 0) return `passes ${hazards}`;
    return `fails leak objects remain when all is quiet: ${link.population()} are alive`;
  } catch (error) {
    return error instanceof Verdict ? `fails ${error.message}` : `fails result a script threw: ${error}`;
  }
}
