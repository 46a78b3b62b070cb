// What a line cannot do, being a job of its own: several steps with no end of a job between them.
"use strict";

const { same } = require("./support/checks.js");

/** @param {number} n */
exports.run = (n) => {
  const { getConfig, getWrapperLifetimeStats } = require("ns:runtime");
  const isCanary = getConfig("wrapperLifetimeMode") === "canary";
  let deaths = 0;
  const Watched = NSObject.extend({
    get description() {
      const before = deaths;
      __releaseNativeCounterpart(this);
      same(deaths, before);
      return "released in use";
    },
    dealloc: () => void ++deaths,
  });

  const owner = NSMutableArray.arrayWithObject(Watched.new());
  const { canaryStates } = getWrapperLifetimeStats();
  const first = owner[0];
  first.counted = n;
  same(getWrapperLifetimeStats().canaryStates, canaryStates + Number(isCanary));
  first.last = n;
  __releaseNativeCounterpart(first);
  same(owner[0].last, isCanary ? n : undefined);

  same(Watched.new().valueForKey("description"), "released in use");
  same(owner.count, 1);
  same(deaths, 1);
};
