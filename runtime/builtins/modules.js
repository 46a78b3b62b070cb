/* global binding */
"use strict";

/** @type {Map<string, {id: string, filename: string, exports: unknown}>} */
const loaded = new Map();

/**
 * @param {string} path
 * @returns {unknown}
 */
function parseJson(path) {
  const text = binding.readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${path}: ${error.message}`, { cause: error });
  }
}

/**
 * @param {string} path Canonical.
 * @returns {unknown} Its exports, which are still being filled if it is part of a cycle.
 */
function load(path) {
  if (loaded.has(path)) return loaded.get(path).exports;
  const record = { id: path, filename: path, exports: {} };
  loaded.set(path, record);
  let completed = false;
  // Catching and throwing again would lose the place where an error arose.
  try {
    if (path.endsWith(".json")) {
      record.exports = parseJson(path);
    } else {
      const folder = path.slice(0, path.lastIndexOf("/")) || "/";
      const body = binding.compile(path);
      body.call(record.exports, record.exports, requireFrom(path), record, path, folder);
    }
    completed = true;
  } finally {
    if (!completed) loaded.delete(path);
  }
  return record.exports;
}

/**
 * @param {string} [from] The file that requires. By default, whichever is calling.
 * @returns {(request: string) => unknown}
 */
function requireFrom(from) {
  return (request) => {
    if (typeof request !== "string") throw new TypeError("require expects a string");
    return request === "ns:runtime" ? binding.runtimeModule : load(binding.resolve(request, from));
  };
}

binding.setHook("runMain", requireFrom(""));
binding.expose({ require: requireFrom(undefined) });
