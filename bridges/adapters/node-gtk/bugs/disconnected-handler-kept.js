// A handler is kept after it has been disconnected, with all that it holds.
const { assert, collect, Tiny } = require("./setup.js");

const source = new Tiny.Thing();
(() => {
  const captured = new Tiny.Thing();
  source.disconnect(source.connect("fired", () => captured));
})();
collect();
collect();
assert.equal(Tiny.alive(), 1);
