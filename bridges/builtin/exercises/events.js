// Listeners and the console do no harm in the case's runtime. `console` and `released` see what they do.
"use strict";

const { mistyped, same } = require("./support/checks.js");

/** @param {number} n */
exports.run = (n) => {
  const listener = () => same("called", "removed");
  addEventListener("releasednativeaccess", listener);
  removeEventListener("releasednativeaccess", listener);
  clearTimeout(__ns__setTimeout(listener, n & 7));
  __ns__clearInterval(setInterval(listener, n & 7));
  console.log(n, { n }, NSObject.new());
  console.warn(n);
  console.error(new Error(`${n}`));
  removeEventListener(`absent${n}`, listener);
  mistyped(() => addEventListener("releasednativeaccess", { handleEvent: listener }), /must be a function/);
};
