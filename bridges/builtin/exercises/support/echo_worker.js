// The worker of `await workers` and `exercise messages`.
"use strict";

globalThis.onclose = () => postMessage("closed");

/** @param {{data: {order: string, content: any}}} message */
globalThis.onmessage = ({ data: { order, content } }) => {
  if (order === "throw") throw new Error(content);
  if (order === "close") return close();
  if (order === "run") return eval(`(${content})`)();
  if (order === "configure") require("ns:runtime").setConfig("releasedObjectPolicy", "throw");
  if (order === "extend") content = NSStringFromClass(NSObject.extend({}, { name: content }));
  postMessage(content);
};
