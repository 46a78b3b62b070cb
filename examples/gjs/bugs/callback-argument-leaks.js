// A callback's argument at +1 is never released.
const { Tiny } = imports.gi;

const thing = new Tiny.Thing();
Tiny.hold(thing);
const before = thing.references();
Tiny.bestow(() => {});
if (thing.references() !== before) throw new Error(`the count went from ${before} to ${thing.references()}`);
