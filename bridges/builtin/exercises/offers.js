// Every KIND of `offer` as every TYPE, judged by the same table. N chooses the WAY of each pair.
"use strict";

const { Choices } = require("./support/checks.js");
const { withScratch } = require("./support/scratch.js");

exports.inside = {
  /** @type {(runtime: object, n: number, kinds: string[], types: string[], ways: string[]) => void} */
  sweep(_, n, kinds, types, ways) {
    const offer = require("./support/offers.js");
    const choices = new Choices(n);
    const object = NSObject.new();
    // These refuse whatever they are given, so they say little of a pair.
    const refusing = ["placeholder", "read-only"];
    const converting = ways.filter((way) => !refusing.includes(way));

    /** @type {(kind: string, type: number, way: string) => boolean} False if `offer` skips such a line. */
    function attempt(kind, type, way) {
      if (!fuzzBeginOffer(object, kinds.indexOf(kind), type, ways.indexOf(way), n)) return false;
      let [refusal, sharesProperties] = [null, false];
      try {
        sharesProperties = offer(object, kind, type, way, n);
      } catch (error) {
        refusal = `${error?.message}`;
      }
      const problem = fuzzEndOffer(refusal, sharesProperties);
      if (problem !== null) throw new Error(problem);
      return true;
    }

    for (const type of types.keys()) {
      for (const kind of kinds) attempt(kind, type, choices.among(converting)) || attempt(kind, type, "function");
      for (const way of refusing) attempt(choices.among(kinds), type, way);
    }
  },
};

/** @param {number} n */
exports.run = (n) => {
  const [, kinds, types, ways] = fuzzVocabulary.operations.find(({ name }) => name === "kOffer").choices;
  withScratch(module, n, (runtime) => runtime.call("sweep", n, kinds, types, ways));
};
