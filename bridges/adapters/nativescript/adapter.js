// The adapter of NativeScript's iOS runtime, and so of ours. It uses only their public API.
"use strict";

globalThis.fuzzAdapter = (() => {
  const adapter = {
    get FuzzLink() {
      return FuzzLink;
    },
    get FuzzObject() {
      return FuzzObject;
    },

    collect: () => gc(),
    collectYoung: () => gc({ type: "minor" }),
    /** @param {() => void} done */
    turn: (done) => setTimeout(done, 0),
    releaseExplicitly: __releaseNativeCounterpart,

    /** @type {(name: string, overrides: object) => any} */
    subclass: (name, overrides) => FuzzObject.extend(overrides, { name }),
    /** @type {(receiver: any, method: string) => any} */
    callSuper: (receiver, method) => receiver.super[method](),
    /** @param {(reference: any) => void} store */
    receive(store) {
      const reference = new interop.Reference();
      store(reference);
      return reference.value;
    },
  };

  // Upstream has neither lifetime modes nor rules for released wrappers of objects.
  const runtime = require("ns:runtime");
  if (!runtime.getWrapperLifetimeStats) return adapter;
  return Object.assign(adapter, {
    mode: () => ["Mode", "Scope"].map((key) => runtime.getConfig(`wrapperLifetime${key}`)).join("/"),
    configure: runtime.setConfig,
    /** @param {() => void} listener */
    onReleasedAccess(listener) {
      addEventListener("releasednativeaccess", (event) => {
        event.preventDefault();
        listener();
      });
    },
  });
})();
