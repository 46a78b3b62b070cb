// The part of the driver that runs a project's classes and scripts.
"use strict";

/**
 * @param {object} driver
 * @param {(role: string, name: number, target: any) => void} driver.sight
 * @param {(name: number, target: any) => void} driver.hand
 * @param {(name: number) => any} driver.held
 * @param {() => number} driver.classNumber
 * @param {() => boolean} driver.isTracing
 * @returns {Record<string, (x: number, y: any, z: any) => void>} Operations, by opcode.
 */
globalThis.fuzzProjectOperations = ({ sight, hand, held, classNumber, isTracing }) => {
  const { classes, selectors, scripts, forms } = fuzzVocabulary.project;

  /** @type {(selector: string) => string} */
  const scriptName = (selector) => selector.replace(/:+(.?)/g, (_, letter) => letter.toUpperCase());

  /**
   * The model must hear of each wrapper that the project's code has the bridge make.
   * @template T
   * @param {T} value
   * @returns {T}
   */
  function meet(value) {
    const name = value instanceof NSObject ? fuzzNameOf(value) : -1;
    if (name >= 0) sight("met", name, value);
    return value;
  }

  /** @type {(target: object | null, name: string) => PropertyDescriptor | undefined} */
  const memberOf = (target, name) =>
    target === null ? undefined : (Object.getOwnPropertyDescriptor(target, name) ?? memberOf(Object.getPrototypeOf(target), name));

  /**
   * A method that may be mistaken for a property sits behind an accessor, which needs no receiver.
   * @param {PropertyDescriptor | undefined} member
   * @returns {boolean}
   */
  function isMethod(member) {
    try {
      return typeof (member?.value ?? member?.get?.call(null)) === "function";
    } catch {
      return false;
    }
  }

  const subclasses = [];

  /** @param {{name: string, overridden: string[], inherited: string[]}} listed */
  function extend({ name, overridden, inherited }) {
    const { prototype } = globalThis[name];
    const overrides = {};
    // One function overrides all the selectors of its name.
    const spared = inherited.map(scriptName);
    for (const key of overridden.map(scriptName)) {
      if (spared.includes(key) || !isMethod(memberOf(prototype, key))) continue;
      overrides[key] = function (...values) {
        return meet(prototype[key].apply(meet(this), values.map(meet)));
      };
    }
    return globalThis[name].extend(overrides, { name: `Fuzz_${name}_${classNumber()}_` });
  }

  /** @type {(index: number, isExtended: boolean) => any} */
  const classAt = (index, isExtended) =>
    isExtended ? (subclasses[index] ??= extend(classes[index])) : globalThis[classes[index].name];

  /** @type {(x: number, index: number, isExtended: boolean) => void} */
  function construct(x, index, isExtended) {
    const Class = classAt(index, isExtended);
    const made = classes[index].isDeclared ? Class.alloc().init() : new Class();
    if (fuzzTrackNewInstance(x, index, isExtended, made)) hand(x, made);
  }

  /** @type {(x: number, result: any, isExtended: boolean) => void} */
  function nameResult(x, result, isExtended) {
    if (result instanceof NSObject && fuzzTrackInstance(x, fuzzResultClass(), isExtended, result)) hand(x, result);
    else meet(result);
  }

  /** @type {(name: number) => any[]} */
  const contents = (name) => (name < 0 ? [] : [held(name)]);

  /** @type {(captured: any[], continuations: number, result: any) => Function} */
  const blockHolding =
    (captured, continuations, result) =>
    (...values) => {
      void captured;
      values.map(meet).forEach((value, index) => continuations & (1 << index) && value?.());
      return result;
    };

  /** @type {Record<string, (value: number, index: number) => any>} */
  const makers = {
    nil: () => null,
    number: (number) => number,
    object: held,
    string: (_, index) => fuzzStringAt(index),
    data: (number) => Int32Array.of(number),
    block: (name, index) => blockHolding(contents(name), fuzzContinuations(index), fuzzReturnsObject(index) ? "" : undefined),
    array: contents,
    dictionary: (name) => ({ ...contents(name) }),
    selector: () => "fuzzReceive:",
    struct: () => ({}),
    value: (_, index) => (fuzzIsClassValue(index) ? NSObject : fuzzMakeValue(index)),
  };

  // Of a traced run: the JavaScript values that calls were given.
  /** @type {{value: WeakRef<object>, keeper: string, classNumber: number}[]} */
  const given = [];

  /** @returns {string} */
  globalThis.fuzzKeeperOfValues = () =>
    given.find((entry) => entry.classNumber === classNumber() && entry.value.deref())?.keeper ?? "";

  /** @returns {any[]} */
  function operands() {
    const values = [];
    for (let index = 0; index < 6 && fuzzFormOf(index) !== 0; ++index) {
      const form = forms[fuzzFormOf(index)];
      values.push(makers[form](fuzzValueOf(index), index));
      if (isTracing() && ["block", "array", "dictionary", "data"].includes(form)) {
        given.push({ value: new WeakRef(values[index]), keeper: fuzzCallTitle(), classNumber: classNumber() });
      }
    }
    return values;
  }

  /** @type {(receiver: any, selector: number) => any} */
  function send(receiver, selector) {
    const name = scriptName(selectors[selector]);
    const values = operands();
    if (values.length === 0 && !isMethod(memberOf(receiver, name))) return receiver[name];
    return receiver[name](...values);
  }

  /** @type {(x: number, index: number, selector: number, isExtended: boolean) => void} */
  function make(x, index, selector, isExtended) {
    const Class = classAt(index, isExtended);
    nameResult(x, send(fuzzCallsInitializer() ? Class.alloc() : Class, selector), isExtended);
  }

  /** @param {{name: string, file: string}} script */
  function load({ name, file }) {
    const found = require(file)[name];
    if (typeof found !== "function") throw new TypeError(`${file} exports no function ${name}`);
    return found;
  }

  /** @returns {string} What is wrong with the first script that does not load. */
  globalThis.fuzzCheckScripts = () => {
    for (const script of scripts) {
      try {
        load(script);
      } catch (error) {
        return `scripts.${script.name}: ${script.file}: ${error}`;
      }
    }
    return "";
  };

  return {
    kNewInstance: (x, index) => construct(x, index, false),
    kNewExtendedInstance: (x, _, index) => construct(x, index, true),
    kMake: (x, index, selector) => make(x, index, selector, false),
    kMakeExtended: (x, index, selector) => make(x, index, selector, true),
    kInvoke: (x, selector) => void meet(send(held(x), selector)),
    kTake: (y, x, selector) => nameResult(y, send(held(x), selector), false),
    kInvokeClass: (index, selector) => void meet(send(classAt(index, false), selector)),
    kScript(index) {
      const { file } = scripts[index];
      try {
        load(scripts[index])(...operands());
      } catch (error) {
        const frame = `${error?.stack}`.split("\n").find((line) => line.includes(file));
        if (frame) error.message += ` (${frame.slice(frame.indexOf(file)).replace(/\)$/, "")})`;
        throw error;
      } finally {
        // A script may have fetched any of these unseen. Now each is known to have a wrapper.
        for (let name = -1; (name = fuzzNextEntrusted(name)) >= 0; ) meet(fuzzNamed(name));
      }
    },
  };
};
