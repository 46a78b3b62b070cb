// How driver.js asks our runtime for what JavaScript itself has no word for.
"use strict";

globalThis.fuzzAdapter = {
  collect: () => gc(),
  collectYoung: () => gc({ type: "minor" }),
  releaseExplicitly: __releaseNativeCounterpart,
  readCounters: require("ns:runtime").getWrapperLifetimeStats,
  configure: require("ns:runtime").setConfig,

  /** @param {() => void} listener */
  onReleasedAccess(listener) {
    addEventListener("releasednativeaccess", (event) => {
      event.preventDefault();
      listener();
    });
  },
};
