// A reference that another thread takes does not protect the wrapper until the main loop has run.
const { assert, collect, Tiny } = require("./setup.js");

(() => Tiny.holdOnThread(Object.assign(new Tiny.Thing(), { note: "kept" })))();
collect();
assert.equal(Tiny.held().note, "kept");
