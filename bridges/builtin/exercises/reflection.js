// What the bridge infers from selectors: script names, overloads and the ownership of results.
"use strict";

const { Choices, alike, mistyped, raise, range, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { Ownership, native, nativeClass, send } = require("./support/native.js");

const SELECTORS = ["new", "copy", "mutableCopy", "alloc"].flatMap((word) => {
  const inFamily = [`${word}Fuzz`, `__${word}Fuzz`, `${word}2Fuzz`, `${word}_fuzz`];
  const outside = [`${word}fuzz`, `fuzz${word[0].toUpperCase()}${word.slice(1)}`];
  return [...inFamily, ...outside]
    .flatMap((name) => [name, `${name}With:`])
    .map((selector, i) => ({ selector, isInFamily: i < 2 * inFamily.length }));
});

/** @type {(selector: string) => string} */
const scriptName = (selector) => selector.replace(/:(.?)/g, (_, letter) => letter.toUpperCase());

/** @type {any[]} For each Ownership, a subclass that overrides every selector. */
const overriding = [];
const makeObject = () => NSObject.new();

// A result that is not retained waits in the job's pool, which makes its count 2.
/** @param {number} result An Ownership, which each method's row declares. */
function checkOwnership(result) {
  const isRetained = ({ isInFamily }) => (result === Ownership.byConvention ? isInFamily : result === Ownership.retained);
  const typesOf = (selector) => (selector.endsWith(":") ? "@@:@" : "@@:");
  const Class = nativeClass(`FuzzOwning${result}`, NSObject, () =>
    SELECTORS.flatMap((each) =>
      ["+", "-"].map((sign) => [
        sign + each.selector,
        typesOf(each.selector),
        isRetained(each) ? "fresh" : "autoreleased",
        { result },
      ]),
    ),
  );
  overriding[result] ??= Class.extend(Object.fromEntries(SELECTORS.map(({ selector }) => [scriptName(selector), makeObject])));
  const [object, overrider] = [Class.new(), overriding[result].new()];
  const valuesFor = (selector) => (selector.endsWith(":") ? [null] : []);
  const ways = {
    "a class": ({ selector }) => Class[scriptName(selector)](...valuesFor(selector)),
    "an instance": ({ selector }) => object[scriptName(selector)](...valuesFor(selector)),
    "performSelector on a class": ({ selector }) => Class.performSelectorWithObject(selector, null),
    "performSelector on an instance": ({ selector }) => object.performSelectorWithObject(selector, null),
    "an override": (each) =>
      native(typesOf(each.selector), "send", isRetained(each) ? Ownership.retained : Ownership.notRetained)(
        overrider,
        each.selector,
        ...valuesFor(each.selector),
      ),
  };
  const table = (count) => Object.fromEntries(SELECTORS.map((each) => [each.selector, count(each)]));
  for (const [way, call] of Object.entries(ways)) {
    alike(
      table((each) => call(each).retainCount()),
      table((each) => (isRetained(each) ? 1 : 2)),
      `the counts from ${way}`,
    );
  }
}

let Adopting;
const ignore = () => {};

/** @param {number} n */
function checkConsumed(n) {
  const Class = nativeClass("FuzzConsumer", NSObject, () => [
    ["-adopt:", "v@:@", "consume-first", { consumed: [0] }],
    ["-keep:adopt:", "v@:@@", "consume-second", { consumed: [1] }],
    ["-adoptBlock:", "v@:@", "consume-first", { types: "v@:@?<v@?>", consumed: [0] }],
    ["-adoptNumber:", "i@:i", "first", { consumed: [0] }],
    ["-newNumber:", "i@:i", "first"],
    ["-initialNumber:", "i@:i", "first", { result: Ownership.retained }],
    ["-initiate", "@@:", "autoreleased"],
    ["+initFuzz", "@@:", "autoreleased"],
  ]);
  const [consumer, kept, given] = [Class.new(), NSObject.new(), NSObject.new()];
  for (let i = sizeOf(n, 257); i > 0; i--) [consumer.adopt(given), consumer.keepAdopt(kept, given), consumer.adopt(null)];
  consumer.adoptBlock(() => {});
  alike(
    [kept.retainCount(), given.retainCount(), consumer.adoptNumber(n), consumer.newNumber(n), consumer.initialNumber(n)],
    [1, 1, n, n, n],
  );
  alike([consumer.initiate().retainCount(), Class.initFuzz().retainCount(), consumer.retainCount()], [2, 2, 1]);
  mistyped(() => consumer.performSelectorWithObject("adopt:", given), /cannot be performed/);
  mistyped(() => consumer.keepAdopt(Symbol(), given));
  Adopting ??= Class.extend({ keepAdopt: ignore });
  send("v@:@@", Adopting.new(), "keep:adopt:", kept, given.retain());
  alike([kept.retainCount(), given.retainCount()], [1, 1]);
  alike([native("@", "fresh", Ownership.retained)().retainCount(), native("@", "autoreleased")().retainCount()], [1, 2]);
}

let BlockMaking;
const makeBlock = () => ignore;

// A result at +1 is let go whatever becomes of it. The case's census finds a block or adapter that is not.
/** @param {number} n */
function checkDiscarded(n) {
  const retaining = (type) => native(`${type}${type}@?<v@?>`, "call-and-retain", Ownership.retained);
  const [object, text, list] = [NSObject.new(), NSMutableString.new(), [n]];
  alike(
    [object, text, list, NSArray].map((value) => retaining("@")(value, ignore)),
    [object, "", list, NSArray],
  );
  same(retaining("@?<v@?>")(ignore, ignore), ignore);
  same(
    thrownBy(() => retaining("@")(object, () => raise(n))),
    n,
  );
  alike([object.retainCount(), text.retainCount()], [1, 1]);

  BlockMaking ??= nativeClass("FuzzBlockMaking", NSObject, () => [["-newBlock", "@@:", "kept", { types: "@?<v@?>@:" }]]).extend({
    newBlock: makeBlock,
  });
  same(native("@?<v@?>@:", "send", Ownership.retained)(BlockMaking.new(), "newBlock"), ignore);
}

/** @param {number} n */
function checkNames(n) {
  const named = (selectors) => () =>
    selectors.map((selector) => [selector, `@@:${"i".repeat(selector.split(":").length - 1)}`, "selector-name"]);
  const Base = nativeClass(
    "FuzzClashing",
    NSObject,
    named(["-clash", "-clash:", "-clash::", "-one:two:", "-oneTwo:", "-constructor", "+prototype", "-load"]),
  );
  const Derived = nativeClass("FuzzDerivedClashing", Base, named(["-clash:", "-clash:::"]));
  for (const object of [Base.new(), Derived.new()]) {
    alike(
      [object.clash(), object.clash(n), object.clash(n, n), object.oneTwo(n), object.oneTwo(n, n)],
      ["clash", "clash:", "clash::", "oneTwo:", "one:two:"],
    );
    alike([object.constructor, object.load()], [object.class(), "load"]);
    refused(() => object.clash(n, n, n, n), /arguments count/);
  }
  same(Derived.new().clash(n, n, n), "clash:::");
  refused(() => Base.new().clash(n, n, n), /arguments count/);

  const Wide = nativeClass("FuzzWide", NSObject, named(range(300, (i) => `-wide${i}`)));
  const wide = Wide.new();
  alike(
    range(300, (i) => wide[`wide${i}`]()),
    range(300, (i) => `wide${i}`),
  );

  const depth = sizeOf(n, 40);
  let Deep = Wide;
  for (let level = 0; level < depth; level++)
    Deep = nativeClass(`FuzzDeep${level}`, Deep, named([`-level${level}`, `+level${level}`]));
  const deep = Deep.new();
  alike(
    range(depth, (level) => [deep[`level${level}`](), Deep[`level${level}`]()]),
    range(depth, (level) => [`level${level}`, `level${level}`]),
  );
  alike([deep.wide0(), deep instanceof Wide, deep[`level${depth}`]], ["wide0", true, undefined]);
}

/** @param {number} n */
exports.run = (n) => {
  checkOwnership(Ownership.byConvention);
  checkOwnership(new Choices(n).among([Ownership.retained, Ownership.notRetained]));
  checkConsumed(n);
  checkDiscarded(n);
  checkNames(n);
};
