// The names that a script finds, and their attributes.
"use strict";

const { alike, range } = require("./support/checks.js");

const BUILTINS = `global console require Worker Promise WeakMap WeakSet WeakRef FinalizationRegistry interop queueMicrotask
  addEventListener removeEventListener setTimeout setInterval clearTimeout clearInterval __ns__setTimeout __ns__setInterval
  __ns__clearTimeout __ns__clearInterval __collect __releaseNativeCounterpart __extends __decorate __param __metadata ObjC ObjCClass
  ObjCMethod ObjCParam NativeClass dispatch_async dispatch_sync dispatch_barrier_async dispatch_barrier_sync dispatch_time
  dispatch_after dispatch_queue_create dispatch_queue_get_label dispatch_get_main_queue dispatch_get_global_queue
  dispatch_get_current_queue dispatch_group_create dispatch_group_enter dispatch_group_leave dispatch_group_async
  dispatch_group_notify`.split(/\s+/);

const CONSTANTS = {
  DISPATCH_TIME_NOW: 0,
  DISPATCH_TIME_FOREVER: 2 ** 64,
  DISPATCH_QUEUE_SERIAL: null,
  DISPATCH_QUEUE_PRIORITY_HIGH: 2,
  DISPATCH_QUEUE_PRIORITY_DEFAULT: 0,
  DISPATCH_QUEUE_PRIORITY_LOW: -2,
  DISPATCH_QUEUE_PRIORITY_BACKGROUND: -32768,
  NSEC_PER_SEC: 1e9,
  NSEC_PER_MSEC: 1e6,
  NSEC_PER_USEC: 1e3,
  NSNotFound: 2 ** 63,
  NSOrderedAscending: -1,
  qos_class_t: {
    QOS_CLASS_USER_INTERACTIVE: 0x21,
    QOS_CLASS_USER_INITIATED: 0x19,
    QOS_CLASS_DEFAULT: 0x15,
    QOS_CLASS_UTILITY: 0x11,
    QOS_CLASS_BACKGROUND: 0x09,
    QOS_CLASS_UNSPECIFIED: 0,
  },
};

function checkBuiltins() {
  const ordinary = { writable: true, enumerable: false, configurable: true };
  const table = (describe) => Object.fromEntries(BUILTINS.map((name) => [name, describe(name)]));
  alike(
    table((name) => Object.getOwnPropertyDescriptor(globalThis, name)),
    table(() => ordinary),
  );
  alike(globalThis, CONSTANTS);
  alike([global, gc, __ns__setInterval, queueMicrotask.name], [globalThis, __collect, setInterval, "queueMicrotask"]);
  alike(
    [Object.isFrozen(qos_class_t), Reflect.set(interop.types, "id", 0), Reflect.set(NSCopying, "name", "")],
    [true, false, false],
  );
}

/** @param {number} n */
function checkNativeNames(n) {
  alike(
    [globalThis[`FuzzAbsent${n}`], globalThis[""], globalThis[Symbol("NSObject")], globalThis.FuzzAbsentProtocol],
    range(4, () => undefined),
  );
  alike(
    [NSStringFromClass, NSComparisonResult, NSRange],
    [globalThis.NSStringFromClass, globalThis.NSComparisonResult, globalThis.NSRange],
  );
  alike([NSCopying.name, NSObjectProtocol.name, NSCopyingProtocol], ["NSCopying", "NSObject", NSCopying]);
  alike([NSString.conformsToProtocol(NSCopying), NSObject.conformsToProtocol(NSCopying)], [true, false]);
  alike([NSObject.respondsToSelector("new"), NSObject.respondsToSelector("fuzzAbsent")], [true, false]);
  const enumerable = [];
  for (const name in globalThis) enumerable.push(name);
  alike(
    enumerable.filter((name) => name.startsWith("NS")),
    [],
  );
  alike(NSComparisonResult, { OrderedSame: 0, NSOrderedDescending: 1, 0: "OrderedSame" });
  alike(new NSEdgeInsets({ top: 1, right: n }), { top: 1, left: 0, bottom: 0, right: n });
}

function checkClasses() {
  const { getPrototypeOf } = Object;
  alike([getPrototypeOf(NSMutableArray), getPrototypeOf(NSMutableArray.prototype)], [NSArray, NSArray.prototype]);
  alike(
    [NSMutableArray.name, NSArray.prototype.constructor, Reflect.set(NSArray, "prototype", {})],
    ["NSMutableArray", NSArray, false],
  );
  alike([NSArray.arrayWithObject.name, NSArray.prototype.objectAtIndex.name], ["arrayWithObject", "objectAtIndex"]);
  alike([Object.keys(NSArray), Reflect.ownKeys(NSObject.new()), Object.keys(NSArray.prototype)], [[], [], []]);
  alike(
    [NSObject.allocWithZone, NSObject.initialize, NSObject.load, NSArray.objectAtIndex],
    range(4, () => undefined),
  );
  const object = NSObject.new();
  alike(
    [`${object}`, `${new Proxy(object, {})}`, `${NSObject.prototype}`],
    [object.description, object.description, /^\[object /],
  );
}

/** @param {number} n */
exports.run = (n) => {
  checkBuiltins();
  checkNativeNames(n);
  checkClasses();
};
