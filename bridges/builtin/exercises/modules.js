// `require`: how it finds a file, what it gives the module, and what it remembers.
"use strict";

const { alike, mistyped, range, refused, same, sizeOf } = require("./support/checks.js");
const { allInside } = require("./support/scratch.js");

/** @type {(file: string, content: string | number[]) => string} Gives the whole path. */
const write = (file, content) =>
  fuzzWriteFile(
    `written/${file}`,
    Uint8Array.from(content, (each) => each.charCodeAt?.(0) ?? each),
  );

exports.inside = {
  /** @type {(runtime: object, n: number) => void} */
  finding(_, n) {
    const names = ["a", "a.js", "b.js", "b.json", "c.json", "c/index.js", "d/index.js"];
    for (const name of names) write(`found/${name}`, name.endsWith(".json") ? `"${name}"` : `module.exports = "${name}";`);
    const path = write("found/self.js", "module.exports = { self: this, exports, require, module, __filename, __dirname };");
    const given = require(path);
    alike(given, {
      self: given.exports,
      module: { id: path, filename: path },
      __filename: path,
      __dirname: path.replace("/self.js", ""),
    });
    alike(["./a", "./b", "./c", "./d", "../found/d/../a.js"].map(given.require), ["a", "b.js", "c.json", "d/index.js", "a.js"]);
    alike(
      [given.require("./d/../self"), given.require("ns:runtime")].map((each, i) => each === [given, require("ns:runtime")][i]),
      [true, true],
    );
    // The global one starts from the file that calls it.
    same(require(write("found/global.js", "module.exports = globalThis.require('./b');")), "b.js");
    refused(() => given.require(`./absent${n}`), /^Cannot find module '\.\/absent/);
    refused(() => given.require("../found"), /^Cannot find module/);
    mistyped(() => given.require(n), /expects a string/);
  },

  /** @type {(runtime: object, n: number) => void} */
  reading(_, n) {
    same(require(write("marked.js", `\xef\xbb\xbf#!/bin/sh\nmodule.exports = "\xc3\xa9${n}";`)), `é${n}`);
    alike(require(write("marked.json", `\xef\xbb\xbf[${n}]`)), [n]);
    alike(Object.keys(require(write("empty.js", ""))), []);
    same(require(write("long.js", `module.exports = 0${"\n + 1".repeat(sizeOf(n))};`)), sizeOf(n));
    for (const mark of [
      [0xff, 0xfe],
      [0xfe, 0xff],
    ])
      refused(() => require(write("wide.js", [...mark, 0x31, 0])), /UTF-16/);
    refused(() => require(write("broken.js", "function (")), /./, SyntaxError);
    same(refused(() => require(write("broken.json", "{")), /broken\.json: /, SyntaxError).cause instanceof SyntaxError, true);
    alike(refused(() => require(write("throws.js", "#!x\n\nthrow new Error('thrown');"))).stack, /throws\.js:3:/);
    // One that has failed is read again.
    same(require(write("throws.js", `module.exports = ${n};`)), n);
    same(require(write("throws.js", "module.exports = null;")), n);
  },

  // Each module of a ring requires the next, and the last finds the first unfinished.
  /** @type {(runtime: object, n: number) => void} */
  ring(_, n) {
    const size = sizeOf(n, 65);
    const sourceOf = (i) =>
      `exports.index = ${i}; exports.next = require("./${(i + 1) % size}"); exports.saw = exports.next.isDone; exports.isDone = true;`;
    const modules = range(size, (i) => write(`ring/${i}.js`, sourceOf(i))).map((path) => require(path));
    alike(
      modules.map(({ index, next, saw }) => [index, modules.indexOf(next), saw]),
      range(size, (i) => [i, (i + 1) % size, i < size - 1 || undefined]),
    );
  },
};

/** @param {number} n */
exports.run = (n) => {
  same(require(__filename), exports);
  refused(() => require(`./absent${n}.js`), /absent/);
  allInside(module)(n);
};
