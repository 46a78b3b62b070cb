// Starts driver.js in a built-in runtime, where the `fuzz...` functions of script_api.mm are globals.
"use strict";

fuzzConnect(
  fuzzDriver({
    vocabulary: fuzzVocabulary,
    adapter: Object.assign(fuzzAdapter, { readCounters: require("ns:runtime").getWrapperLifetimeStats }),
    native: Object.assign(globalThis, { fuzzWorkerScript: () => `${fuzzScriptFolder()}/driver_worker.js` }),
    makeCrossings: fuzzObjcCrossings,
    makeMore(driver) {
      let conclusion;
      return {
        kExercise: (topic, number) => void fuzzExercises[topic](number),
        kAwait(topic, number) {
          conclusion = new Error("it never finished");
          fuzzExercises[topic](number).then(
            () => (conclusion = undefined),
            (error) => (conclusion = error),
          );
        },
        conclude() {
          if (conclusion) throw conclusion;
        },
        ...fuzzAppOperations(driver),
        ...fuzzOfferOperations(driver),
        ...fuzzProjectOperations(driver),
      };
    },
  }),
);
