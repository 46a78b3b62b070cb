// Calls that must throw, and change nothing.
"use strict";

const { alike, echo, mistyped, refused, same } = require("./support/checks.js");

/** @param {number} n */
function checkPerforming(n) {
  const array = NSMutableArray.arrayWithObject(n);
  const refusals = [
    () => array.performSelector("addObject:"),
    () => array.performSelectorWithObject("objectAtIndex:", 0),
    () => array.performSelector("init"),
    () => array.performSelector("dealloc"),
    () => array.performSelector("autorelease"),
    () => NSValue.valueWithRange({}).performSelector("rangeValue"),
    () => NSArray.performSelectorWithObject("arrayWithObjects:", n),
  ];
  for (const refusal of refusals) mistyped(refusal, /cannot be performed/);
  alike(
    [array.performSelector("count"), array.performSelector("class"), NSArray.performSelector("class")],
    [null, array.class(), NSArray],
  );
  same(array.performSelectorWithObjectWithObject("arrayByAddingObject:", n, n).count, 2);
  same(NSObject.performSelector("class"), NSObject);
  same(array.performSelector("mutableCopy").retainCount(), 1);
  same(refused(() => array.performSelector("fuzzAbsent")).name, NSInvalidArgumentException);
}

/** @param {number} n */
function checkReceivers(n) {
  const object = NSObject.new();
  alike([object.retain().retainCount(), object.release(), object.retainCount()], [2, undefined, 1]);
  alike([object.retain().autorelease(), object.retainCount()], [object, 2]);
  mistyped(() => NSObject.alloc().release(), /only retain/);
  mistyped(() => NSMutableArray.prototype.removeAllObjects.call(object), /Expected an instance of NSMutableArray/);
  mistyped(() => NSMutableArray.prototype.removeAllObjects.call(NSObject.alloc()), /Expected an instance/);
  mistyped(() => NSMutableArray.arrayWithCapacity.call(NSString, 1), /Expected a subclass of NSMutableArray/);
  mistyped(() => NSObject.prototype.retainCount.call(CGPointMake(n, n)), /Expected an instance/);
  mistyped(() => new object.retainCount());
  mistyped(() => NSObject.call({}), /native class/);
  mistyped(() => new NSAutoreleasePool(), /pool/);
  mistyped(() => echo(NSObject.alloc()), /alloc/);
  refused(() => object.retainCount(n), /arguments count: "1". Expected: "0"/);
  refused(() => NSObject.alloc(n), /arguments count/);
  refused(() => __releaseNativeCounterpart(() => n), /not a native wrapper/);
  same(new Proxy(NSObject, {}).new().class(), NSObject);
}

/** @param {number} n */
exports.run = (n) => {
  const array = NSMutableArray.new();
  const misuses = [
    () => array.addObject(),
    () => array.addObject(n, n),
    () => array.addObject(null),
    () => NSArray.arrayWithObjects(n),
    () => NSMutableArray.prototype.addObject.call(NSObject.new(), n),
    () => NSMutableArray.prototype.addObject.call(n, n),
    () => NSMutableArray.arrayWithCapacity.call({}, 1),
    () => Reflect.get(CGPointMake(n, n), "x", array),
    () => array[Symbol.iterator].call({}),
    () => array.addObject(Object.assign(class extends NSObject {}, { ObjCProtocols: [n] })),
    () => array.dealloc(),
    () => array.release(),
    () => array.autorelease(),
    () => array.initWithCapacity(1),
    () => array.performSelector("release"),
    () => NSObject.alloc().performSelector("hash"),
    () => NSAutoreleasePool.new(),
    () => FuzzObject.isBlock(() => n),
    () => NSStringFromClass(),
    () => NSObject.extend(),
    () => NSObject.extend.call({}, {}),
    () => NSObject.extend({}, { protocols: [array] }).new(),
    ...[n, { returns: array }, ...[n, [n], [], [interop.types.void]].map((params) => ({ params }))].map(
      (declared) => () => NSObject.extend({ "take:"() {} }, { exposedMethods: { "take:": declared } }),
    ),
    () => __releaseNativeCounterpart(array, n, n),
    () => __releaseNativeCounterpart({ n }),
    () => dispatch_async(array, () => n),
    () => dispatch_async(dispatch_get_main_queue(), n),
    () => queueMicrotask(n),
    () => require(),
    () => new Worker(),
    () => interop.handleof(n),
    () => interop.bufferFromData(array),
    () => interop.sizeof(`${n}`),
    () => interop.alloc(-1),
    () => interop.free({}),
  ];
  for (const misuse of misuses) refused(misuse);
  same(array.count, 0);
  checkPerforming(n);
  checkReceivers(n);
};
