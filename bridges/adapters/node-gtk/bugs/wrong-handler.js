// The connection of a collected wrapper calls a handler of the object's next wrapper.
const { assert, Tiny } = require("./setup.js");

(() => {
  const thing = new Tiny.Thing();
  thing.connect("fired", () => {});
  Tiny.holdWeakly(thing);
})();
gc(); // The object lives on until the next idle source.

let calls = 0;
Tiny.held().connect("fired", () => calls++);
Tiny.fire();
assert.equal(calls, 1);
