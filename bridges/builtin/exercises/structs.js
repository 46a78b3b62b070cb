// Foundation's structs. `signatures` has those of any shape.
"use strict";

const { alike, mistyped, refused, same } = require("./support/checks.js");
const { addressOf } = require("./support/native.js");

/** @param {number} n */
function checkViews(n) {
  const rect = CGRectMake(1, 2, 3, n);
  alike(rect, { origin: { x: 1, y: 2 }, size: { width: 3, height: n } });
  alike(
    [rect instanceof CGRect, rect.origin instanceof CGPoint, CGRect.name, interop.sizeof(rect.size)],
    [true, true, "CGRect", 16],
  );
  alike(
    [NSValue.valueWithSize(rect.size).sizeValue, NSRangeMake(2, 3)],
    [
      { width: 3, height: n },
      { location: 2, length: 3 },
    ],
  );
  same(NSValue.valueWithPoint(rect.origin).pointValue.constructor, CGPoint);
  same(addressOf(rect.size) - addressOf(rect), 16);
  const fields = [];
  for (const name in rect) fields.push(name);
  alike(fields, ["origin", "size"]);

  const copy = new CGRect(rect);
  copy.size.height = 0.5;
  same(rect.size.height, n);
  mistyped(() => (rect.size = { width: 9, height: "text" }));
  mistyped(() => (rect.size = rect.origin), /Expected a CGSize/);
  alike(rect.size, { width: 3, height: n });
  for (const value of [[], () => n, new Date(), new Map(), new Set(), new ArrayBuffer(16), new Float64Array(2), n, null]) {
    mistyped(() => new CGPoint(value), /Expected a CGPoint/);
  }
  refused(() => new CGPoint(1, 2), /arguments count/);
  mistyped(() => Reflect.get(CGPoint.prototype, "x", rect.size), /struct that this field/);
  mistyped(() => Reflect.set(CGPoint.prototype, "x", n, rect), /struct that this field/);
  for (const ignored of [rect, CGRect, NSObject]) same(__releaseNativeCounterpart(ignored), undefined);
}

/** @param {number} n */
exports.run = (n) => {
  const rect = new CGRect({ origin: { x: n, y: 2 }, size: CGSizeMake(3, 4) });
  const { size } = rect;
  size.width = n;
  same(rect.size.width, n);
  rect.origin = CGPointMake(5, n);
  same(NSValue.valueWithRect(rect).rectValue.origin.y, n);
  same(NSValue.valueWithRange({ location: n >>> 0, length: 1 }).rangeValue.location, n >>> 0);
  same(NSArray.arrayWithArray([1, n]).subarrayWithRange(NSMakeRange(1, 1))[0], n);
  same(new CGPoint().x, 0);
  const partial = CGRectMake(1, 2, 3, 4);
  partial.size = { width: n };
  same(partial.size.height, 0);
  same(interop.sizeof(CGRect), 32);
  same(new interop.Reference(CGRect, interop.handleof(rect)).value.size.width, n);
  checkViews(n);
};
