// Workers: messages, errors, and the ways in which one ends.
"use strict";

const { Choices, alike, mistyped, range, refused, same, sizeOf } = require("./support/checks.js");
const { allInside, collect, mode, scope } = require("./support/scratch.js");

let worker, heard, fullCollections;

/** @type {(work: () => unknown) => void} `work` passes as text, and so captures nothing. */
const runInWorker = (work) => worker.postMessage({ order: "run", content: `${work}` });

function startWorker() {
  heard = [];
  worker = new Worker("./support/echo_worker.js");
  worker.onmessage = ({ data }) => heard.push(data);
}

// An async function here is followed by the event loop, which runs until the workers have gone quiet.
exports.inside = {
  /** @type {(runtime: object, n: number) => Promise<void>} */
  async post(_, n) {
    for (const values of [[], [n], ["./support/echo_worker.js", {}]]) mistyped(() => new Worker(...values), /path of a script/);
    refused(() => new Worker(`./absent${n}.js`), /Cannot find module/);
    startWorker();
    for (const values of [[], [n, []]]) mistyped(() => worker.postMessage(...values), /one value/);
    refused(() => worker.postMessage(NSObject.new()), /could not be cloned/);
    for (const i of range(sizeOf(n, 1025))) worker.postMessage({ order: "echo", content: i });
    const cycle = { text: "é".repeat(sizeOf(n)), date: new Date(n), big: BigInt(n) };
    worker.postMessage({ order: "echo", content: Object.assign(cycle, { cycle }) });
  },

  /** @type {(runtime: any, n: number) => Promise<void>} */
  async look(runtime, n) {
    fullCollections = runtime.census().full;
    const clone = heard.pop();
    alike(
      [heard.splice(0), clone.cycle === clone, clone.text, +clone.date, clone.big],
      [range(sizeOf(n, 1025)), true, "é".repeat(sizeOf(n)), n, BigInt(n)],
    );
    runInWorker(() => {
      const { getConfig } = require("ns:runtime");
      addEventListener("message", ({ type, data }) => postMessage([type, data.order]), { once: true });
      console.warn("from a worker");
      for (let i = 0; i < 4; i++) gc();
      postMessage([
        self === globalThis,
        globalThis.onerror,
        getConfig("wrapperLifetimeMode"),
        getConfig("wrapperLifetimeScope"),
        typeof NSOperationQueue.new().name,
      ]);
      try {
        postMessage();
      } catch ({ name }) {
        setTimeout(() => postMessage(name), 2);
      }
    });
  },

  /** @param {any} runtime */
  async fail(runtime) {
    const kindOfName = runtime.surface === "methods" ? /^function$/ : /^(string|object)$/;
    alike(heard.splice(0), [[true, null, mode, scope, kindOfName], ["message", "run"], "TypeError"]);
    alike([runtime.takeOutput(), globalThis.self, globalThis.close], [[["warning", "from a worker"]], undefined, undefined]);
    // A worker does not inherit `on_collection`. It has made four, and V8 may have made one here.
    if (!fuzzIsStressed()) same(runtime.census().full - fullCollections < 4, true);
    worker.postMessage({ order: "throw", content: "unheard" });
  },

  /** @param {any} runtime */
  async handle(runtime) {
    alike(runtime.takeOutput(), [["uncaught", "Error: unheard", /echo_worker\.js$/, "8", /^Error: unheard\n/]]);
    worker.onerror = (error) => void heard.push(error);
    runInWorker(() => {
      globalThis.onerror = ({ message }) => {
        if (message === "rethrown") throw new Error("from the handler");
        return message === "handled" ? 1 : false;
      };
    });
    for (const content of ["handled", "passed on", "rethrown"]) worker.postMessage({ order: "throw", content });
  },

  /** @type {(runtime: any, n: number) => Promise<void>} */
  async end(runtime, n) {
    const first = { message: "Error: passed on", filename: /echo_worker\.js$/, lineno: 8, stackTrace: /^Error: passed on\n/ };
    alike(
      [heard.splice(0), runtime.takeOutput()],
      [[first, { message: "Error: rethrown" }, { message: "Error: from the handler" }], []],
    );
    runInWorker(() => {
      globalThis.kept = NSObject.new();
      setTimeout(() => postMessage("an hour has passed"), 3600 * 1000);
      postMessage(interop.handleof(globalThis.kept).toNumber());
    });
    const address = await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    runtime.watch(new interop.Pointer(address), 0);

    const [ending, expected] = new Choices(n).among([
      [() => [close(), close(), postMessage("last"), setTimeout(() => postMessage("too late"))], ["closed", "last"]],
      [
        () => {
          for (postMessage("terminate"), postMessage("dropped"); ;);
        },
        ["terminate"],
      ],
      [() => [postMessage("terminate"), Promise.reject(new Error("dropped")), (globalThis.onmessage = null)], ["terminate"]],
      [
        () => [
          postMessage("terminate"),
          postMessage("dropped"),
          Promise.resolve().then(() => {
            for (;;);
          }),
        ],
        ["terminate"],
      ],
    ]);
    const reference = new WeakRef(worker);
    worker.onmessage = function ({ data }) {
      heard.push(data);
      if (data !== "terminate") return;
      this.terminate();
      this.postMessage({ order: "echo", content: "too late" });
    };
    runInWorker(ending);
    worker.postMessage({ order: "echo", content: "too late" });
    // A running worker is never collected.
    worker = { reference, expected };
    setTimeout(collect);
  },

  /** @param {any} runtime */
  async afterwards(runtime) {
    const { reference, expected } = worker;
    alike([heard, runtime.takeDeaths()], [expected, [[0, false]]]);
    collect();
    same(reference.deref(), undefined);
  },

  // A worker may have one of its own, whose work keeps both event loops running.
  /** @type {(runtime: object, n: number) => Promise<void>} */
  async nest(_, n) {
    if (new Choices(n + 1).below(4) > 0) return;
    startWorker();
    const relayed = new Promise((resolve) => (worker.onmessage = resolve));
    runInWorker(() => {
      const inner = new Worker(__filename);
      inner.onmessage = ({ data }) => postMessage(data);
      inner.postMessage({ order: "echo", content: "relayed" });
    });
    same((await relayed).data, "relayed");
  },
};

exports.run = allInside(module);
