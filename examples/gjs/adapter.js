// The adapter of GJS, which bridges SpiderMonkey to GObject.
"use strict";

const { Fuzz, GLib, GObject } = imports.gi;

globalThis.fuzzAdapter = {
  FuzzLink: Fuzz,
  FuzzObject: Fuzz.Object,

  collect: () => imports.system.gc(),
  /** @param {() => void} done */
  turn: (done) => GLib.idle_add(GLib.PRIORITY_LOW, () => void done()),
  /** @param {() => void} job */
  nextJob: (job) => GLib.idle_add(GLib.PRIORITY_HIGH, () => void job()),
  runLoop: () => new GLib.MainLoop(null, false).run(),

  /** @type {(name: string, overrides: Record<string, Function>) => any} */
  subclass(name, overrides) {
    class Made extends Fuzz.Object {}
    for (const [method, body] of Object.entries(overrides)) Made.prototype[`vfunc_${method}`] = body;
    return GObject.registerClass({ GTypeName: name }, Made);
  },
};
