// What the embedder hears: logs, warnings and uncaught errors.
"use strict";

const { alike, raise, range, same, sizeOf, thrownBy } = require("./support/checks.js");
const { Where, withScratch } = require("./support/scratch.js");

/** @type {(runtime: any, source: string[], expected: unknown[][]) => void} */
function checkUncaught(runtime, source, expected) {
  runtime.evaluate(source.join("\n"), Where.itsThread, "thrower.js");
  runtime.runUntilIdle();
  const reports = expected.map(([message, line]) => [
    "uncaught",
    message,
    ...(line ? ["thrower.js", `${line}`] : [/^/, /^/]),
    /^/,
  ]);
  alike(runtime.takeOutput(), reports, source.join(" "));
}

exports.inside = {
  /** @type {(runtime: any, n: number) => void} */
  logging(runtime, n) {
    const levels = { log: "log", info: "log", debug: "log", warn: "warning", error: "error" };
    for (const name of Object.keys(levels)) console[name](name, n);
    alike(
      runtime.takeOutput(),
      Object.entries(levels).map(([name, level]) => [level, `${name} ${n}`]),
    );

    const [error, object, cycle] = [new Error(`${n}`), NSObject.new(), {}];
    cycle.cycle = cycle;
    const shown = [
      [error, error.stack],
      [[n, "é"], `[${n},"é"]`],
      [{ n }, `{"n":${n}}`],
      [null, "null"],
      [undefined, "undefined"],
      [Symbol("s"), "Symbol(s)"],
      [object, object.description],
      [cycle, "[object Object]"],
      [Object.create(null), "[object Object]"],
      [new Map(), "[object Map]"],
      ["é".repeat(sizeOf(n)), "é".repeat(sizeOf(n))],
    ];
    for (const [value] of shown) console.log(value);
    alike(
      runtime.takeOutput(),
      shown.map(([, text]) => ["log", text]),
    );

    for (let i = 0; i < 2; i++) new WeakRef({}).clear();
    alike(runtime.takeOutput(), [["warning", /clear\(\) does nothing/]]);
  },

  // Only the first exception of a native call's callbacks can be thrown again.
  /** @type {(runtime: any, n: number) => void} */
  callbacks(runtime, n) {
    const size = sizeOf(n, 129) + 1;
    same(
      thrownBy(() => NSArray.arrayWithArray(range(size)).enumerateObjectsUsingBlock(raise)),
      0,
    );
    alike(
      runtime.takeOutput().map(([level, message]) => [level, message]),
      range(size - 1, (i) => ["uncaught", `${i + 1}`]),
    );
  },
};

/** @param {number} n */
exports.run = (n) =>
  withScratch(module, n, (runtime) => {
    runtime.call("logging", n);
    runtime.call("callbacks", n);

    same(runtime.evaluate(`\n(function named() { throw new RangeError("é${n}"); })()`, Where.anotherThread, "thrower.js"), null);
    alike(runtime.takeOutput(), [
      ["uncaught", `RangeError: é${n}`, "thrower.js", "2", /^RangeError: .*\n +at named \(thrower\.js:2:/],
    ]);
    runtime.evaluate("throw { stack: 1 }");
    alike(runtime.takeOutput(), [["uncaught", "[object Object]", "evaluated.js", "1", ""]]);

    const size = sizeOf(n, 257);
    checkUncaught(runtime, ["", "function ("], [[/^SyntaxError/, 2]]);
    checkUncaught(runtime, ["", "", "setTimeout(1)"], [[/^TypeError/, 3]]);
    checkUncaught(runtime, ["throw Symbol('s')"], [["Symbol(s)", 1]]);
    checkUncaught(runtime, ["throw { toString() { throw 1; }, get stack() { throw 2; } }"], [[/./, 1]]);
    checkUncaught(
      runtime,
      ["setTimeout(() => { throw 1; });", "setTimeout(() => { throw 2; });"],
      [
        ["1", 1],
        ["2", 2],
      ],
    );
    checkUncaught(
      runtime,
      [1, 2].map((i) => `queueMicrotask(() => { throw new Error(${i}); });`),
      [
        ["Error: 1", 1],
        ["Error: 2", 2],
      ],
    );
    checkUncaught(runtime, ["dispatch_async(dispatch_get_global_queue(0, 0), () => { throw 1; })"], [["1", 1]]);
    checkUncaught(
      runtime,
      ["let ticks = 0; const timer = setInterval(() => { if (++ticks === 2) clearInterval(timer); throw ticks; })"],
      [
        ["1", 1],
        ["2", 1],
      ],
    );
    checkUncaught(runtime, ["", "(async () => { await 0; throw new Error('late'); })()"], [["Error: late", 2]]);
    checkUncaught(
      runtime,
      [`for (let i = 0; i < ${size}; i++) Promise.reject(i)`],
      range(size, (i) => [`${i}`]),
    );
    // A rejection is unhandled only if it still is as its job ends.
    checkUncaught(runtime, ["const rejected = Promise.reject(1); queueMicrotask(() => rejected.catch(() => {}))"], []);
    checkUncaught(runtime, ["new Promise((resolve, reject) => { resolve(); reject(1); })"], []);
    // A report may run a script, whose microtasks still belong to the job.
    runtime.evaluate("void Promise.reject({ toString: () => (queueMicrotask(() => console.log('later')), 'first') })");
    alike(
      runtime
        .takeOutput()
        .map(([, text]) => text)
        .filter((text, i, all) => all.indexOf(text) === i),
      ["first", "later"],
    );
  });
