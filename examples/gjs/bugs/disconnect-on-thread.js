// A crash when another thread disconnects a signal handler.
const { Tiny } = imports.gi;

const thing = new Tiny.Thing();
const handler = thing.connect("fired", () => {});
Tiny.disconnect_on_thread(thing, handler);
