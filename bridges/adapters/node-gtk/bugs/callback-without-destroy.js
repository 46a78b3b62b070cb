// Under ASan: any function whose callback has no destroy notifier reads before its parameters.
const { Tiny } = require("./setup.js");

Tiny.create("TinyThing");
Tiny.lend(() => {});
