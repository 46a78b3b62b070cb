// If the first instance of a class to need a wrapper comes to a callback, the class has no methods.
const { assert, gi, Tiny } = require("./setup.js");

gi.registerClass(class Special extends Tiny.Thing {});
Tiny.create("Special");
Tiny.lend(() => {});
assert.equal(typeof Tiny.held().references, "function");
