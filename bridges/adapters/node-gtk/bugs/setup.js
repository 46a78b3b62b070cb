// What the stand-alone scripts share.
const gi = require("node-gtk");

const Tiny = gi.require("Tiny", "1.0");
const context = gi.require("GLib", "2.0").MainContext.default();

/** Collects, and runs GLib's idle sources. */
function collect() {
  gc();
  while (context.iteration(false));
}

module.exports = { assert: require("assert").strict, collect, gi, Tiny };
