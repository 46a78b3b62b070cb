// A callback's argument at +1 is never released.
const { assert, Tiny } = require("./setup.js");

Tiny.create("TinyThing");
const before = Tiny.held().references();
Tiny.bestow(() => {});
assert.equal(Tiny.held().references(), before);
