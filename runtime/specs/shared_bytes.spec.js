const { settle, withRuntime } = require("./support/helpers.js");

describe("The bytes of an NSData that a runtime has shared", () => {
  const shelf = NSThread.mainThread.threadDictionary;
  const buffers = {
    "its buffer": "buffer",
    "a view of part of it": "new Uint8Array(buffer, 1)",
  };

  for (const [kind, expression] of Object.entries(buffers)) {
    it(`outlast that runtime, for whoever has ${kind}`, async () => {
      const bytes = await withRuntime((other) => {
        other.evaluate(`
          const buffer = interop.bufferFromData(NSMutableData.dataWithData(new Uint8Array(64).fill(7)));
          NSThread.mainThread.threadDictionary.setObjectForKey(${expression}, "bytes");`);
        return new Uint8Array(interop.bufferFromData(shelf.objectForKey("bytes")));
      });
      shelf.removeObjectForKey("bytes");
      await settle();
      // Native code reads them, where a sanitizer can see it.
      expect(new Set(new Uint8Array(interop.bufferFromData(NSData.dataWithData(bytes))))).toEqual(new Set([7]));
    });
  }
});
