// Tells bridgefuzz how your bridge does what JavaScript has no word for. Its docs/bridges.md explains
// each member, and the optional ones. In bridgefuzz.json, set "command", and "objects" to "objc" or
// "gobject".
"use strict";

/** @type {(what: string) => never} */
function fillIn(what) {
  throw new Error(`fill in the adapter: ${what}`);
}

// GObject: import the namespace Fuzz, version 1.0. It is FuzzLink, and Fuzz.Object is FuzzObject.
// Objective-C: load the library at fuzzFixturesPath(), and look the two classes up by name.
globalThis.fuzzAdapter = {
  FuzzLink: fillIn("FuzzLink"),
  FuzzObject: fillIn("FuzzObject"),

  collect() {
    fillIn("force a full collection");
  },

  /** @param {() => void} done */
  turn(done) {
    fillIn("run what waits in a native event loop, such as GLib's, unless timers do that");
    setTimeout(done, 0);
  },

  /**
   * Only for the capability "subclasses".
   * @param {string} name
   * @param {Record<string, Function>} overrides
   */
  subclass(name, overrides) {
    return fillIn(`register a subclass of FuzzObject as ${name}, with ${Object.keys(overrides)}`);
  },
};
