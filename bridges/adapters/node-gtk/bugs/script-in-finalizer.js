// Objects are finalized inside the collector, while other wrappers are half dead. To touch one of
// those from a finalizer crashes the process.
const { collect, Tiny } = require("./setup.js");

Tiny.onFinalize(() => void Tiny.held()?.references());
for (let round = 0; round < 20; round++) {
  (() => Tiny.holdWeakly([new Tiny.Thing(), new Tiny.Thing()][round % 2]))();
  collect();
}
