// The module `ns:runtime`. `released` changes its settings.
"use strict";

const { alike, mistyped, refused, same } = require("./support/checks.js");

const COUNTERS = [
  "resurrections",
  "collected",
  "releasedExplicitly",
  "releasedAccesses",
  "stateLostCandidates",
  "stateLostConfirmed",
  "promotions",
  "demotions",
  "queuedReleases",
  "canaryStates",
  "canaryNativeDeaths",
  "canaryInterceptedWrites",
];

/** @param {number} n */
exports.run = (n) => {
  const module = require("ns:runtime");
  const { getConfig, setConfig } = module;
  same(Object.isFrozen(module), true);
  const policy = getConfig("releasedObjectPolicy");
  same(typeof getConfig("wrapperLifetimeWarnings"), "boolean");
  same(/^(extended|all)$/.test(getConfig("wrapperLifetimeScope")), true);
  refused(() => getConfig(`key${n}`), /^Unknown runtime config key: 'key/);
  refused(() => getConfig(n), /^getConfig expects/);
  refused(() => setConfig(n), /^setConfig expects/);
  refused(() => setConfig("releasedObjectPolicy", n), /must be 'report'|process-wide/);
  refused(() => setConfig("wrapperLifetimeWarnings", n), /must be a boolean|process-wide/);
  refused(() => setConfig("wrapperLifetimeMode", "rooted"), /read-only|process-wide/);
  same(getConfig("releasedObjectPolicy"), policy);
  mistyped(() => setConfig("releasedObjectPolicy"), /^setConfig expects/);
  mistyped(() => setConfig(n, n), /^setConfig expects/);
  mistyped(() => setConfig("toString", n), /^Unknown/);
  mistyped(() => setConfig("wrapperLifetimeScope", "all"), /read-only/);
  const { getWrapperLifetimeStats: read } = module;
  alike(Object.keys(read()).sort(), [...COUNTERS].sort());
  same(read() === read(), false);
};
