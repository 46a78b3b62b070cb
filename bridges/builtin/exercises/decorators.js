// The helpers that TypeScript's output calls, and the decorators that describe a native subclass.
"use strict";

const { alike, mistyped, range, same, sizeOf } = require("./support/checks.js");

const { id, int32 } = interop.types;

/** @param {number} n */
function checkHelpers(n) {
  function Parent() {}
  function Child() {}
  __extends(Child, Object.assign(Parent, { inherited: n }));
  alike([Child.inherited, new Child() instanceof Parent], [n, true]);
  alike(Object.getOwnPropertyDescriptor(Child.prototype, "constructor"), {
    value: Child,
    writable: true,
    enumerable: false,
    configurable: true,
  });
  __extends(Parent, null);
  alike([Parent.prototype, Parent].map(Object.getPrototypeOf), [null, Function.prototype]);
  for (const pair of [[{}, Parent], [Child, {}], [Child]]) mistyped(() => __extends(...pair), /two constructors/);

  const order = [];
  const decorators = range(sizeOf(n, 257), (i) => () => void order.push(i));
  same(__decorate([undefined, ...decorators], Child), Child);
  alike(order, range(decorators.length).reverse());
  same(__decorate([(given) => [given], () => Parent], Child)[0], Parent);

  const target = { method: n };
  const doubling = (_, key, { value }) => ({ value: 2 * value });
  alike([__decorate([doubling, () => {}, doubling], target, "method", null), target.method], [{ value: 4 * n }, 4 * n]);
  alike(
    [
      __decorate([doubling], target, "method", { value: 1 }).value,
      __decorate([() => {}], target, "field", undefined),
      "field" in target,
    ],
    [2, undefined, false],
  );
  let given;
  alike([__param(n, (...values) => (given = values))(target, "key"), given], [undefined, [target, "key", n]]);

  same(__metadata("name", n), undefined);
  try {
    Reflect.metadata = (...values) => values;
    alike(__metadata("name", n), ["name", n]);
  } finally {
    delete Reflect.metadata;
  }
  alike([NativeClass(Child), NativeClass()(Child), NativeClass({})(Child)], [Child, Child, Child]);
}

/** @param {number} n */
function checkDeclarations(n) {
  class Parent {
    sum(left, right) {
      return [this, left + right];
    }
  }
  class Child extends Parent {}
  const decorate = (Class, key, ...decorators) => __decorate(decorators, Class.prototype, key, null);
  __decorate([ObjCClass(NSLocking), ObjC(NSCopying, NSCoding)], Parent);
  __decorate([ObjCClass(NSCopying)], Child);
  alike([Parent.ObjCProtocols, Child.ObjCProtocols], [[NSCopying, NSCoding, NSLocking], [NSCopying]]);

  decorate(Parent, "sum", ObjCMethod("add:to:", int32), __param(0, ObjCParam(int32)), __param(1, ObjCParam(id)));
  decorate(Child, "unnamed", ObjCMethod(id));
  decorate(Child, "bare", ObjC());
  decorate(Child, "toString", ObjC("toString", int32));
  alike(Object.entries(Parent.ObjCExposedMethods), [["add:to:", { returns: int32, params: [int32, id] }]]);
  alike(Object.entries(Child.ObjCExposedMethods), [
    ["unnamed", { returns: id }],
    ["bare", { returns: undefined }],
    ["toString", { returns: int32 }],
  ]);
  const child = new Child();
  alike([child["add:to:"](n, 1), Object.getOwnPropertyNames(Child.prototype)], [[child, n + 1], ["constructor"]]);
  mistyped(() => __decorate([ObjCMethod()], Parent, "name", null), /is static/);
}

/** @param {number} n */
exports.run = (n) => {
  checkHelpers(n);
  checkDeclarations(n);
};
