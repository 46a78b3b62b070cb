// NSExceptions, NSErrors, and what a callback throws.
"use strict";

const { Choices, alike, mistyped, raise, refused, same, sizeOf, thrownBy } = require("./support/checks.js");
const { native, nativeClass } = require("./support/native.js");

/** @type {() => any} */
const makeThrower = () =>
  nativeClass("FuzzThrower", NSObject, () => [
    ["-raise:", "v@:@", "raise"],
    ["-first:second:raise:", "v@:^v^v@", "call-both", { types: "v@:@?<i@?>@?<i@?>@" }],
    ["-kept", "@@:", "kept"],
    ["-status:store:error:", "C@:C@^@", "store"],
    ["-object:store:orError:", "@@:@@^@", "store"],
    ["-nothing:store:error:", "v@:i@^@", "store"],
    ["-declared:store:into:", "C@:C@^@", "store", { types: "B@:B@^@" }],
    ["-undeclared:store:into:", "C@:C@^@", "store"],
    ["-other:store:error:", "C@:C@^@", "store", { types: 'B@:B@^@"NSString"' }],
  ]).new();

/** @param {number} n */
function checkExceptions(n) {
  const thrower = makeThrower();
  const exception = NSException.exceptionWithNameReasonUserInfo(`Name${n}`, `reason é${n}`, null);
  alike(
    refused(() => thrower.raise(exception)),
    { name: `Name${n}`, message: `reason é${n}`, nativeException: exception, code: undefined },
  );
  const object = NSObject.new();
  alike(
    refused(() => thrower.raise(object)),
    { name: "Error", message: object.description, nativeException: object },
  );
  alike(
    refused(() => native("v@:@", "raise")(null, null, `text${n}`)),
    { message: `text${n}` },
  );

  // Native code goes on with a zero, and what it raises then gives way.
  const thrown = new Choices(n).among([n, undefined, null, new Error("thrown"), { n }]);
  let wentOn = false;
  for (const raised of [null, exception]) {
    same(
      thrownBy(() =>
        thrower.firstSecondRaise(
          () => raise(thrown),
          () => (wentOn = true),
          raised,
        ),
      ),
      thrown,
    );
    alike([thrower.kept(), wentOn], [0, true]);
  }
  mistyped(() =>
    thrower.firstSecondRaise(
      () => "no number",
      () => 0,
      null,
    ),
  );

  const depth = sizeOf(n, 12);
  const descend = (level) =>
    level === depth
      ? thrower.raise(exception)
      : thrower.firstSecondRaise(
          () => descend(level + 1),
          () => 0,
          null,
        );
  same(refused(() => descend(0)).nativeException, exception);
  thrower.firstSecondRaise(
    () => (thrownBy(() => descend(depth - 1)), n),
    () => 0,
    null,
  );
  same(thrower.kept(), n);
}

/** @param {number} n */
function checkErrors(n) {
  const thrower = makeThrower();
  const error = NSError.errorWithDomainCodeUserInfo(`Domain${n}`, n, { [NSLocalizedDescriptionKey]: `text ${n}` });
  const expected = { name: "Error", message: `text ${n}`, code: n, domain: `Domain${n}`, nativeException: error };
  const failures = [
    () => thrower.statusStoreError(0, error),
    () => thrower.objectStoreOrError(null, error),
    () => thrower.nothingStoreError(1, error),
    () => thrower.declaredStoreInto(false, error),
    () => native("B@:Q@^@", "store")(null, null, 256, error),
  ];
  for (const fail of failures) alike(refused(fail), expected);
  // An error means something only beside a result of nil or NO.
  alike([thrower.statusStoreError(1, error), thrower.objectStoreOrError(thrower, error)], [1, thrower]);
  alike([thrower.statusStoreError(0, null), thrower.statusStoreError(0, error, null)], [0, 0]);
  refused(() => thrower.undeclaredStoreInto(0, error), /arguments count: "2". Expected: "3"/);
  refused(() => thrower.otherStoreError(false, error), /arguments count/);
  refused(() => thrower.statusStoreError(0), /arguments count/);
  same(refused(() => thrower.statusStoreError(0, NSObject.new())).message, "NSObject");
}

/** @param {number} n */
exports.run = (n) => {
  const range = refused(() => NSArray.new().objectAtIndex(n >>> 1));
  same(range.name, NSRangeException);
  same(range.nativeException instanceof NSException, true);
  refused(() => NSException.exceptionWithNameReasonUserInfo("Odd", `r${n}`, null).raise(), /r/);
  const absent = `${fuzzScriptFolder()}/absent${n}`;
  const files = NSFileManager.defaultManager;
  const failure = refused(() => files.contentsOfDirectoryAtPathError(absent));
  same(failure.domain, failure.nativeException.domain);
  same(failure.code, failure.nativeException.code);
  const error = new interop.Reference();
  same(files.contentsOfDirectoryAtPathError(absent, error), null);
  same(error.value instanceof NSError, true);
  const thrower = () => {
    throw new Error(`from a block ${n}`);
  };
  refused(() => NSArray.arrayWithObject(n).enumerateObjectsUsingBlock(thrower), /from a block/);
  checkExceptions(n);
  checkErrors(n);
};
