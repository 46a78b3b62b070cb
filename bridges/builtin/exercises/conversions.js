// Values that come back from native code. Arguments are left to `offer`.
"use strict";

const { alike, echo, mistyped, property, range, refused, same, sizeOf } = require("./support/checks.js");
const { native, nativeClass, send } = require("./support/native.js");

/** @param {number} n */
function checkStrings(n) {
  const letters = ["a", "é", "\0", "\ufeff", "中"];
  const long = range(sizeOf(n), (i) => letters[(i + (n >>> 0)) % letters.length]).join("");
  // A short one follows a long one, whose buffer it may reuse.
  for (const text of [long, "\ufeffa", `${long}🧪`, "b", long.repeat(3), ""]) {
    same(echo(text), text);
    same(send("Q@:", text, "length"), text.length);
  }
  const bytes = long.replaceAll("\0", "0");
  same(native("**", "identity")(bytes), bytes);
  const selector = `fuzz${"Long:".repeat(sizeOf(n, 64))}`;
  same(native("::", "identity")(selector), selector);
}

/** @param {number} n */
function checkNumbers(n) {
  const numbers = [n, n + 0.5, 2 ** 31, -(2 ** 31) - 1, 2 ** 53, 1e300, NaN, -Infinity, 0, 1, true, false];
  alike(numbers.map(echo), numbers);
  alike([BigInt(n), -(2n ** 63n), 2n ** 63n, Object(-3n)].map(echo), [n, -(2 ** 63), 2 ** 63, -3]);
  refused(() => echo(2n ** 64n), /64 bits/, RangeError);
  mistyped(() => echo(Object(Symbol())), /Expected an object, but got symbol/);
  mistyped(() => NSMakeRange(null, 0), /Expected a number, but got null/);
  same(send("C@:", 2n ** 53n + 1n, "longLongValue"), 1);

  // Only the bits of the result's type count, whatever else its register holds.
  const ones = {
    B: true,
    c: -1,
    C: 255,
    s: -1,
    S: 65535,
    i: -1,
    I: 2 ** 32 - 1,
    l: -1,
    L: 2 ** 32 - 1,
    q: -1,
    Q: 2 ** 64,
    v: undefined,
  };
  const types = Object.keys(ones);
  const Ones = nativeClass("FuzzOnes", NSObject, () =>
    types.map((type) => [`-ones_${type}`, "Q@:", "all-ones", { types: `${type}@:` }]),
  );
  const object = Ones.new();
  for (const receiver of [object, new Proxy(object, {})])
    alike(
      types.map((type) => receiver[`ones_${type}`]()),
      Object.values(ones),
    );
  alike(
    types.map((type) => native(type, "all-ones")()),
    Object.values(ones),
  );
  for (const large of [2 ** 31 - 1, 2 ** 31, 2 ** 32 + (n >>> 0), -(2 ** 31) - 1]) {
    same(NSNumber.alloc().initWithLongLong(large).integerValue, large);
  }
}

/** @param {number} n */
function checkObjects(n) {
  same(echo(new Date(n)).getTime(), n);
  const dateAt = (milliseconds) => echo(NSDate.alloc().initWithTimeIntervalSince1970(milliseconds / 1000));
  alike([dateAt(n + 0.4).getTime(), dateAt(n + 0.6).getTime()], [n, n + 1]);
  same(send("d@:", new Date(1500), "timeIntervalSince1970"), 1.5);
  for (const Class of [NSMutableString, NSDate]) {
    alike(
      [Class.new(), new Class(), Class.alloc().init()].map((made) => made instanceof Class),
      [true, true, true],
    );
  }
  same(NSMutableString.alloc().initWithString(`${n}`).copy(), `${n}`);
  same(echo(NSCopying), NSCopying);
  same(native("#@", "class-of")(NSArray), NSArray);
  alike(
    ["@", "#", ":", "*", "^v", "^i", "@?<v@?>"].map((type) => native(`${type}Q`, "identity")(0)),
    range(7, () => null),
  );
}

/** @param {number} n */
exports.run = (n) => {
  for (const text of [`é\0🧪${n}`, ""]) same(echo(text), text);
  same(NSNull.null(), null);
  const number = NSNumber.alloc().initWithInt(n >> 24);
  for (const name of ["charValue", "shortValue", "floatValue"]) same(property(number, name), n >> 24);
  same(property(number, "unsignedIntValue"), (n >> 24) >>> 0);
  same(number.boolValue, n >> 24 !== 0);
  const text = NSMutableString.alloc().initWithUTF8String(`n${n}`);
  same(text.uppercaseString, `N${n}`);
  same(`${text}`, `n${n}`);
  same(`${NSString.stringWithUTF8String(text.UTF8String)}`, `n${n}`);
  same(NSStringFromSelector(NSSelectorFromString("setValue:forKey:")), "setValue:forKey:");
  same(NSClassFromString("NSArray"), NSArray);
  same(echo(NSArray), NSArray);
  same(NSArray.arrayWithObject(NSArray).componentsJoinedByString(""), "NSArray");
  same(typeof NSCocoaErrorDomain, "string");
  same(NSUTF8StringEncoding, 4);
  checkStrings(n);
  checkNumbers(n);
  checkObjects(n);
};
