/* global binding */
"use strict";

/** The number that stands for a worker's parent. */
const PARENT = 0;

/**
 * The workers that have not ended, which this keeps from being collected.
 * @type {Map<number, Worker>}
 */
const running = new Map();

class Worker {
  #number;

  /** @param {string} path Relative to the calling module. */
  constructor(path) {
    if (typeof path !== "string" || arguments.length !== 1) {
      throw new TypeError("Worker expects the path of a script");
    }
    this.#number = binding.startWorker(binding.resolve(path));
    running.set(this.#number, this);
  }

  /** @param {unknown} data */
  postMessage(data) {
    if (arguments.length !== 1) throw new TypeError("postMessage expects one value");
    binding.postMessage(this.#number, data);
  }

  /** Messages that it has already sent are dropped. */
  terminate() {
    running.delete(this.#number);
    binding.terminateWorker(this.#number);
  }
}

binding.setHook("receiveMessage", (sender, data) => {
  const target = sender === PARENT ? globalThis : running.get(sender);
  if (typeof target?.onmessage === "function") target.onmessage({ data });
  if (sender === PARENT) binding.dispatch("message", { data });
});

// A worker's own handler must return true to keep an error from its parent.
binding.setHook("receiveError", (sender, error) => {
  const target = sender === PARENT ? globalThis : running.get(sender);
  if (typeof target?.onerror !== "function") return target === undefined;
  return Boolean(target.onerror(error)) || sender !== PARENT;
});

binding.setHook("forgetWorker", (number) => running.delete(number));

binding.expose({ Worker });

if (binding.isWorker) {
  let closed = false;
  binding.expose({
    self: globalThis,
    onmessage: null,
    onerror: null,
    onclose: null,
    postMessage(data) {
      if (arguments.length !== 1) throw new TypeError("postMessage expects one value");
      binding.postMessage(PARENT, data);
    },
    close() {
      if (closed) return;
      closed = true;
      binding.closeSelf();
      if (typeof globalThis.onclose === "function") globalThis.onclose();
    },
  });
}
