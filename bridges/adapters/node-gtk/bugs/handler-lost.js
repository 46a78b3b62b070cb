// The handlers of an object go with a wrapper that was lost as in state-lost.js.
const { assert, collect, Tiny } = require("./setup.js");

let calls = 0;
(() => {
  const thing = new Tiny.Thing();
  thing.connect("fired", () => void calls++);
  Tiny.holdOnThread(thing);
})();
collect();
Tiny.fire();
assert.equal(calls, 1);
