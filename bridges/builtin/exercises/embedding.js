// The rest of bridge.h.
"use strict";

const { alike, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { send } = require("./support/native.js");
const { Where, mode, withScratch } = require("./support/scratch.js");

/** @type {(file: string, text: string) => string} Gives the whole path. */
const write = (file, text) =>
  fuzzWriteFile(
    `written/${file}`,
    Uint8Array.from(text, (letter) => letter.charCodeAt(0)),
  );

/** @returns {{runtimes: number, threadCaches: number}} */
const processCensus = () => JSON.parse(fuzzProcessCensus());

// Each reading starts from "1 1 unsaid 1": the mode, the scope, the warnings and the surface.
function checkAppConfig() {
  const lifetime = (settings) => JSON.stringify({ surface: "methods", wrapperLifetime: { mode: "canary", ...settings } });
  const unchanged = "1 1 unsaid 1";
  const readings = [
    ["{}", unchanged],
    ['{"surface": "methods"}', "1 1 unsaid 0"],
    ['{"surface": "nativescript", "wrapperLifetime": {"mode": "resurrecting"}}', "0 1 unsaid 1"],
    [lifetime({ scope: "extended", warnings: true }), "2 0 true 0"],
    [lifetime({ mode: "rooted", scope: "all", warnings: false }), "1 1 false 0"],
    ["{", unchanged, /package\.json: /],
    ['{"surface": 1}', unchanged, /surface is 1, but must be one of methods, nativescript/],
    ['{"wrapperLifetime": []}', unchanged, /must be an object/],
    [lifetime({ mode: "other" }), unchanged, /mode is "other", but must be one of resurrecting, rooted, canary/],
    [lifetime({ scope: null }), unchanged, /scope is null/],
    [lifetime({ warnings: 1 }), unchanged, /true or false/],
    [lifetime({ other: true }), unchanged, /no key 'other'/],
  ];
  for (const [text, settings, problem = ""] of readings) {
    const script = write("app/package.json", text).replace(/package\.json$/, "main.js");
    alike(
      [false, true].map((onlyLifetime) => fuzzReadConfig(script, onlyLifetime).split("\x1f")),
      [
        [settings, problem],
        [settings.replace(/.$/, "1"), problem],
      ],
      text,
    );
  }
  same(fuzzReadConfig(__filename, false), `${unchanged}\x1f`);
}

/** @type {(runtime: any, n: number) => void} */
function checkJobs(runtime, n) {
  for (const where of [Where.itsThread, Where.anotherThread]) {
    const values = { [`"é" + ${n}`]: `é${n}`, "": "undefined", "Symbol()": "Symbol()", "[1, 2]": "1,2" };
    alike(
      Object.keys(values).map((source) => runtime.evaluate(source, where)),
      Object.values(values),
    );
    // Microtasks run as the job ends, on its thread.
    runtime.evaluate("var threads = [fuzzThreadNumber()]; queueMicrotask(() => threads.push(fuzzThreadNumber()))", where);
    same(runtime.evaluate("threads[0] === threads[1]"), "true");
    same(runtime.evaluate("threads = [1]; queueMicrotask(() => threads.push(2)); threads", where), "1");
    same(fuzzRunModule(runtime.handle, where, write(`main${where}.js`, `globalThis.ran = typeof module + ${n};`)), true);
    same(runtime.evaluate("ran"), `object${n}`);
  }
  same(fuzzRunModule(runtime.handle, Where.itsThread, write("failing.js", "\nthrow 1;")), false);
  same(fuzzRunModule(runtime.handle, Where.itsThread, `${__dirname}/absent.js`), false);
  alike(runtime.takeOutput(), [
    ["uncaught", "1", /failing\.js$/, "2", ""],
    ["uncaught", /Cannot find module/, "", "0", /./],
  ]);

  // RunReadyTasks runs what its tasks post, and waits for nothing.
  const size = sizeOf(n, 513);
  runtime.evaluate(
    `var steps = 0, distant = setTimeout(() => steps--, 1e9); (function step() { if (++steps <= ${size}) setTimeout(step); })()`,
  );
  same(runtime.evaluate("steps"), "1");
  runtime.runReadyTasks();
  same(runtime.evaluate("clearTimeout(distant), steps"), `${size + 1}`);
}

exports.inside = {
  /** @param {any} runtime */
  collections(runtime) {
    for (const [options, kind] of [
      [undefined, "full"],
      [{ type: "major" }, "full"],
      [{ type: "minor" }, "young"],
    ]) {
      const before = runtime.census();
      gc(options);
      const { young, full } = runtime.census();
      if (fuzzIsStressed()) same(young + full > before.young + before.full, true);
      else alike([full - before.full, kind === "full" || young > before.young], [Number(kind === "full"), true]);
    }
    same(
      thrownBy(() =>
        gc({
          get type() {
            throw 1;
          },
        }),
      ),
      1,
    );
  },

  weakObjects() {
    const object = NSObject.new();
    const weak = fuzzMakeWeak(object);
    try {
      alike(
        [fuzzLoadWeak(weak), object.retainCount(), fuzzCountRetainsOn(object), fuzzCountRetainsOn("text")],
        [object, 1, 1, 0],
      );
      __releaseNativeCounterpart(object);
      same(fuzzLoadWeak(weak), null);
    } finally {
      fuzzDestroyWeak(weak);
    }
  },

  // The other thread has the small stack of Apple's dispatch threads.
  recursion() {
    const descend = () => descend() + 1;
    refused(descend, /call stack/, RangeError);
    const nested = [];
    nested.push(nested);
    refused(() => send("@@:@", nested, "valueForKey:", "absent"), /nested too deeply|call stack/);
  },

  drainCaches: () => same(fuzzDrainCaches(), true),

  settings: () => ["Mode", "Scope", "Warnings"].map((key) => require("ns:runtime").getConfig(`wrapperLifetime${key}`)),
  /** @type {(runtime: object, isOn: boolean) => void} */
  setWarnings: (_, isOn) => require("ns:runtime").setConfig("wrapperLifetimeWarnings", isOn),
};

/** @param {number} n */
exports.run = (n) => {
  checkAppConfig();
  alike([fuzzEngineVersion(), fuzzSupportsMode(1), fuzzSupportsMode(2)], [/^\d+\.\d+\./, true, true]);
  if (!fuzzSupportsMode(0)) same(fuzzCreateRuntime(0, 0, 0, -1, 0), 0);

  const before = processCensus();
  same(before.atStart, 0);
  const hadWarnings = require("ns:runtime").getConfig("wrapperLifetimeWarnings");
  const use = (runtime) => {
    try {
      // Resurrecting mode has only one scope.
      alike(runtime.call("settings"), [mode, mode === "resurrecting" ? "extended" : "all", !hadWarnings]);
    } finally {
      runtime.call("setWarnings", hadWarnings);
    }
    same(processCensus().runtimes, before.runtimes + 1);
    checkJobs(runtime, n);
    runtime.call("collections");
    runtime.call("weakObjects");
    runtime.callAt(Where.anotherThread, "recursion");
    runtime.callAt(Where.anotherThread, "drainCaches");
  };
  withScratch(module, n, use, { scope: "all", warnings: !hadWarnings });
  // A thread of libdispatch may have ended meanwhile, and taken its caches along.
  alike([processCensus().runtimes, processCensus().threadCaches <= before.threadCaches], [before.runtimes, true]);
};
