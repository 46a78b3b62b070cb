// Another thread loads weak references while their wrappers are collected. The process crashes.
const { collect, Tiny } = require("./setup.js");

for (const end = Date.now() + 20000; Date.now() < end; ) {
  for (let i = 0; i < 256; i++) Tiny.watch(new Tiny.Thing());
  collect();
}
