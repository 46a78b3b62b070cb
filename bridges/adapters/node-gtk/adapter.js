// The adapter of node-gtk. The command needs --expose-gc.
"use strict";

const gi = require("node-gtk");

const Fuzz = gi.require("Fuzz", "1.0");
const context = gi.require("GLib", "2.0").MainContext.default();
// Later versions call only the methods with this prefix overrides, and let them reach `super`.
const prefix = require("fs").readFileSync(require.resolve("node-gtk/lib/register-class.js"), "utf8").includes("virtual_")
  ? "virtual_"
  : "";

globalThis.fuzzAdapter = {
  FuzzLink: Fuzz,
  FuzzObject: Fuzz.Object,

  collect: () => gc(),
  collectYoung: () => gc({ type: "minor" }),
  nextJob: setImmediate,
  /** @param {() => void} done */
  turn(done) {
    while (context.iteration(false));
    setImmediate(done);
  },

  /** @type {(name: string, overrides: Record<string, Function>) => any} */
  subclass(name, overrides) {
    const made = { [name]: class extends Fuzz.Object {} }[name];
    for (const [method, body] of Object.entries(overrides)) made.prototype[prefix + method] = body;
    gi.registerClass(made);
    return made;
  },
  /** @type {undefined | ((receiver: any, method: string) => any)} */
  callSuper: prefix ? (receiver, method) => Fuzz.Object.prototype[prefix + method].call(receiver) : undefined,
};
