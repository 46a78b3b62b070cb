// Starts driver.js in a built-in runtime, where the `fuzz...` functions of script_api.mm are globals.
"use strict";

fuzzConnect(
  fuzzDriver({
    vocabulary: fuzzVocabulary,
    adapter: Object.assign(fuzzAdapter, { readCounters: require("ns:runtime").getWrapperLifetimeStats }),
    native: Object.assign(globalThis, { fuzzWorkerScript: () => `${fuzzScriptFolder()}/driver_worker.js` }),
    makeCrossings: fuzzObjcCrossings,
    makeMore(driver) {
      return {
        ...fuzzAppOperations(driver),
        ...fuzzExerciseOperations(driver),
        ...fuzzProjectOperations(driver),
      };
    },
  }),
);
