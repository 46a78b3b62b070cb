// The part of the driver that runs a project's classes and scripts.
"use strict";

/**
 * @param {object} driver
 * @param {(role: string, name: number, target: any) => void} driver.sight
 * @param {(name: number, target: any) => void} driver.hand
 * @param {(name: number) => any} driver.held
 * @param {() => number} driver.classNumber
 * @returns {Record<string, (x: number, y: any, z: any) => void>} Operations, by opcode.
 */
globalThis.fuzzProjectOperations = ({ sight, hand, held, classNumber }) => {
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

  /** @type {(prototype: object, name: string) => PropertyDescriptor} */
  const memberOf = (prototype, name) =>
    Object.getOwnPropertyDescriptor(prototype, name) ??
    memberOf(Object.getPrototypeOf(prototype), name);

  const subclasses = [];

  /** @param {{name: string, methods: string[]}} listed */
  function extend({ name, methods }) {
    const { prototype } = globalThis[name];
    const overrides = {};
    for (const key of methods.map(scriptName)) {
      if (memberOf(prototype, key).get) continue;
      overrides[key] = function (...values) {
        return meet(prototype[key].apply(meet(this), values.map(meet)));
      };
    }
    return globalThis[name].extend(overrides, { name: `Fuzz_${name}_${classNumber()}_` });
  }

  /** @type {(x: number, index: number, Class: any) => void} */
  function make(x, index, Class) {
    const made = new Class();
    fuzzTrackInstance(x, index, made);
    hand(x, made);
  }

  /** @type {(name: number) => any[]} */
  const contents = (name) => (name < 0 ? [] : [held(name)]);

  /** @type {(captured: any[]) => Function} */
  const blockHolding =
    (captured) =>
    (...values) =>
      void [captured, values.map(meet)];

  /** @type {Record<string, (value: number) => any>} */
  const makers = {
    nil: () => null,
    number: (number) => number,
    object: held,
    string: (number) => `${number}`,
    data: (number) => Int32Array.of(number),
    block: (name) => blockHolding(contents(name)),
    array: contents,
    dictionary: (name) => ({ ...contents(name) }),
    selector: () => "fuzzReceive:",
    struct: () => ({}),
  };

  /** @returns {any[]} */
  function operands() {
    const values = [];
    for (let index = 0; index < 6 && fuzzFormOf(index) !== 0; ++index) {
      values.push(makers[forms[fuzzFormOf(index)]](fuzzValueOf(index)));
    }
    return values;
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
    kNewInstance: (x, index) => make(x, index, globalThis[classes[index].name]),
    kNewExtendedInstance: (x, _, index) => make(x, index, (subclasses[index] ??= extend(classes[index]))),
    kInvoke(x, index) {
      const name = scriptName(selectors[index]);
      const receiver = held(x);
      meet(memberOf(receiver, name).get ? receiver[name] : receiver[name](...operands()));
    },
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
