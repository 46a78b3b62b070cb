// Under ASan: connect() reads the name of the signal after its buffer has gone.
const { Tiny } = require("./setup.js");

new Tiny.Thing().connect("fired", () => {});
