// Functions as blocks, and blocks as functions. `holders` checks how long they last.
"use strict";

const { alike, echo, mistyped, range, refused, same, sizeOf } = require("./support/checks.js");
const { addressOf, native, objectAt } = require("./support/native.js");

const UNARY = "@?<i@?i>";

/** @param {number} n */
function checkNativeBlocks(n) {
  const addend = n & 255;
  const add = native(`${UNARY}i`, "adder")(addend);
  alike([typeof add, add.name, add(1), add.call(n, 2)], ["function", "", addend + 1, addend + 2]);
  alike([echo(add), native(UNARY + UNARY, "identity")(add)], [add, add]);
  same(native(`Q${UNARY}`, "identity")(add), addressOf(add));
  refused(() => add(), /arguments count: "0". Expected: "1"/);
  mistyped(() => add("text"));
  same(__releaseNativeCounterpart(add), undefined);
  same(add(0), addend);
  same(native("Q@?", "identity")(add), addressOf(add));
  same(native("@i", "adder")(addend)(3), addend + 3);

  // Where a block of another type is wanted, one of that type converts.
  const converting = native("Q@?<d@?d>", "identity")(add);
  same(native("dQd", native("QQ", "function-of-block")(converting))(converting, 1.5), addend + 1);
}

/** @param {number} n */
function checkReuse(n) {
  const blockOf = native(`Q${UNARY}`, "identity");
  const functions = range(sizeOf(n, 1025), (i) => () => i);
  const blocks = functions.map((each) => blockOf(each));
  same(new Set(blocks).size, functions.length);
  alike(
    functions.map((each) => blockOf(each)),
    blocks,
  );
  alike(blocks.map(objectAt), functions);
  same(native("Q@?<v@?>", "identity")(functions[0]) === blocks[0], false);
  mistyped(() => NSArray.new().enumerateObjectsUsingBlock(null), /needs a function/);
}

/** @param {number} n */
exports.run = (n) => {
  const array = NSArray.arrayWithArray([n, -1, 1]);
  const sorted = array.sortedArrayUsingComparator((left, right) => Math.sign(left - right));
  same(sorted[0], Math.min(n, -1));
  same(FuzzObject.isBlock(null), 0);
  let visits = 0;
  array.enumerateObjectsUsingBlock((element, index, stop) => {
    same(element, array[index]);
    stop.value = ++visits === 2;
  });
  same(visits, 2);
  NSDictionary.dictionaryWithDictionary({ n }).enumerateKeysAndObjectsUsingBlock((key, value) => same(`${key}${value}`, `n${n}`));
  checkNativeBlocks(n);
  checkReuse(n);
};
