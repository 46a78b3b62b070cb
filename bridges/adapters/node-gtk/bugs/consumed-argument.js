// An argument at +1 is passed without a reference, so native code takes that of the wrapper.
const { assert, Tiny } = require("./setup.js");

const thing = new Tiny.Thing();
Tiny.take(thing);
assert.equal(thing.references(), 2);
