// A read that has missed keeps missing after the property is added. The fault is V8 14's.
const { assert, Tiny } = require("./setup.js");

/** @type {(thing: any) => unknown} */
const read = (thing) => thing.note;
const thing = Object.assign(new Tiny.Thing(), { first: 1, second: 2 });
delete thing.first; // Its properties are now a dictionary, so adding one keeps its hidden class.
for (let i = 0; i < 100; i++) read(thing);
thing.note = "there";
assert.equal(read(thing), "there");
