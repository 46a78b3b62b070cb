/* global binding */
"use strict";

// The helpers that TypeScript's output calls, and the decorators that describe a native subclass.

/**
 * A native subclass is registered when `child` is first used, by which time its members are in place.
 * @param {Function} child
 * @param {Function | null} base
 */
function __extends(child, base) {
  if (typeof child !== "function" || (typeof base !== "function" && base !== null)) {
    throw new TypeError("__extends expects two constructors");
  }
  if (base !== null) Object.setPrototypeOf(child, base);
  child.prototype = Object.create(base === null ? null : base.prototype, {
    constructor: { value: child, writable: true, configurable: true },
  });
}

/**
 * Applies decorators, the last first. With a `key` they decorate a member, and without one a class.
 * @param {(Function | undefined)[]} decorators
 * @param {object} target
 * @param {PropertyKey} [key]
 * @param {PropertyDescriptor | null} [descriptor] Null for a method, which has one already.
 * @returns {unknown} The class, or the member's descriptor.
 */
function __decorate(decorators, target, key, descriptor) {
  const inTurn = decorators.filter(Boolean).reverse();
  if (key === undefined) return inTurn.reduce((decorated, decorate) => decorate(decorated) || decorated, target);
  const first = descriptor === null ? Object.getOwnPropertyDescriptor(target, key) : descriptor;
  const last = inTurn.reduce((current, decorate) => decorate(target, key, current) || current, first);
  if (last) Object.defineProperty(target, key, last);
  return last;
}

/**
 * @param {number} index
 * @param {Function} decorate
 * @returns {(target: object, key: PropertyKey) => void}
 */
function __param(index, decorate) {
  return (target, key) => void decorate(target, key, index);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {Function | undefined} A decorator, if a script has loaded a library for such metadata.
 */
function __metadata(name, value) {
  return Reflect.metadata?.(name, value);
}

/**
 * The class's own: a subclass must not add to what its superclass has.
 * @template T
 * @param {Function} constructor
 * @param {string} name
 * @param {T} empty
 * @returns {T}
 */
function ownStatic(constructor, name, empty) {
  if (!Object.hasOwn(constructor, name)) constructor[name] = empty;
  return constructor[name];
}

/**
 * @param {object} prototype
 * @param {string} key
 * @returns {{returns?: unknown, params?: unknown[]}}
 */
function exposure(prototype, key) {
  if (typeof prototype === "function") throw new TypeError(`${key} is static, and only instance methods can be exposed`);
  const exposed = ownStatic(prototype.constructor, "ObjCExposedMethods", {});
  if (!Object.hasOwn(exposed, key)) exposed[key] = {};
  return exposed[key];
}

/**
 * `@ObjCClass(protocol, ...)`
 * @param {...object} protocols
 * @returns {(constructor: Function) => void}
 */
function ObjCClass(...protocols) {
  return (constructor) => void ownStatic(constructor, "ObjCProtocols", []).push(...protocols);
}

/**
 * `@ObjCMethod(selector, returns)`, of which either or both may be left out.
 * @param {...unknown} words
 * @returns {(prototype: object, key: string) => void}
 */
function ObjCMethod(...words) {
  const isNamed = typeof words[0] === "string";
  return (prototype, key) => {
    const declaration = exposure(prototype, key);
    declaration.returns = words[isNamed ? 1 : 0];
    if (!isNamed || words[0] === key) return;
    const exposed = prototype.constructor.ObjCExposedMethods;
    delete exposed[key];
    exposed[words[0]] = declaration;
    prototype[words[0]] = function (...values) {
      return this[key](...values);
    };
  };
}

/**
 * `@ObjCParam(type)`
 * @param {unknown} type
 * @returns {(prototype: object, key: string, index: number) => void}
 */
function ObjCParam(type) {
  return (prototype, key, index) => {
    (exposure(prototype, key).params ??= [])[index] = type;
  };
}

/**
 * `@ObjCClass` on a class, and `@ObjCMethod` on a method.
 * @param {...unknown} words
 * @returns {(target: object, key?: string) => void}
 */
function ObjC(...words) {
  return (target, key) => (key === undefined ? ObjCClass : ObjCMethod)(...words)(target, key);
}

/**
 * `@NativeClass` and `@NativeClass()` change nothing: any class that extends a native one is native.
 * @param {Function} [constructor]
 * @returns {Function}
 */
function NativeClass(constructor) {
  return typeof constructor === "function" ? constructor : NativeClass;
}

binding.expose({ __extends, __decorate, __param, __metadata, ObjCClass, ObjCMethod, ObjCParam, ObjC, NativeClass });
