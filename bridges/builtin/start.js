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
      fuzzChecks.progress = driver.progress;
      /** @param {unknown} error */
      function fail(error) {
        const step = fuzzChecks.stepOf(error);
        if (step) driver.progress(() => `in its step \`${step}\``);
        throw error;
      }
      return {
        kExercise(topic, number) {
          driver.progress(() => "before its first check");
          try {
            fuzzExercises[topic](number);
          } catch (error) {
            fail(error);
          }
        },
        kAwait(topic, number) {
          driver.progress(() => "before its first check");
          conclusion = new Error("it never finished");
          fuzzExercises[topic](number).then(
            () => (conclusion = undefined),
            (error) => (conclusion = error),
          );
        },
        conclude() {
          if (conclusion) fail(conclusion);
        },
        ...fuzzAppOperations(driver),
        ...fuzzOfferOperations(driver),
        ...fuzzProjectOperations(driver),
      };
    },
  }),
);
