// Callbacks that other threads let go of join a list that has no lock, and some are lost.
const { assert, collect, Tiny } = require("./setup.js");

for (let round = 0; round < 200; round++) {
  for (let i = 0; i < 1000; i++) Tiny.dropOnThread(((thing) => () => thing)(new Tiny.Thing()));
  collect();
}
setTimeout(() => {
  for (let i = 0; i < 4; i++) collect();
  assert.equal(Tiny.alive(), 0);
}, 500);
