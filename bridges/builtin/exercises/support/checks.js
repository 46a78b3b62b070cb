// What the topics of `exercise` and `await` check with. A topic is a module of the folder above, whose
// `run(n)` throws if a result is wrong. It touches no named object, and leaves no cycle behind. Nor may
// its module, or an override, keep a wrapper: both last as long as the runtime.
"use strict";

/** The most of anything that a topic makes. */
const LARGEST_SIZE = 4097;

const tracing = { isOn: false };

/** @type {Map<string, string[]>} */
const linesOfFiles = new Map();

/** @type {(error: any) => string | undefined} The innermost line of a topic on its stack. */
function stepOf(error) {
  const [, file, line] = `${error?.stack}`.match(/^ +at (?:async )?(?:.*? \()?(.+\/exercises\/[^/:]+):(\d+):\d+\)?$/m) ?? [];
  if (!file) return undefined;
  if (!linesOfFiles.has(file)) linesOfFiles.set(file, fuzzReadFile(file).split("\n"));
  // A call may have its first argument on the next line.
  const [first, second] = linesOfFiles
    .get(file)
    .slice(line - 1, line + 1)
    .map((text) => text.trim());
  return first.endsWith("(") ? `${first}${second} ...` : first;
}

// A crash leaves no exception, so each check that passes says so.
function passed() {
  const step = tracing.isOn && stepOf(new Error());
  if (step) fuzzNoteProgress(`after its step \`${step}\``);
}

/** @type {(value: unknown) => string} */
const shown = (value) =>
  String(value)
    .slice(0, 200)
    .replace(/[^ -~]/g, "?");

/** @type {(found: unknown, expected: unknown) => void} */
function same(found, expected) {
  if (Object.is(found, expected)) return passed();
  throw new Error(`${shown(found)} is not ${shown(expected)}`);
}

/** @type {(found: any, expected: any) => string | undefined} */
function difference(found, expected) {
  if (expected instanceof RegExp) return expected.test(found) ? undefined : `: ${shown(found)} does not match ${expected}`;
  if (Object.is(found, expected)) return undefined;
  const isList = Array.isArray(expected);
  if (Object(found) !== found || !(isList || expected?.constructor === Object))
    return `: ${shown(found)} is not ${shown(expected)}`;
  if (isList && found.length !== expected.length)
    return `: [${shown(found)}] has ${found.length} elements, not ${expected.length}`;
  for (const key of isList ? expected.keys() : Object.keys(expected)) {
    const inner = difference(found[key], expected[key]);
    if (inner) return `[${key}]${inner}`;
  }
  return undefined;
}

/**
 * In `expected`, an array stands for its elements, a plain object for those of its keys, and a RegExp
 * for any text that matches.
 * @type {(found: unknown, expected: unknown, subject?: string) => void}
 */
function alike(found, expected, subject = "the result") {
  const problem = difference(found, expected);
  if (problem) throw new Error(subject + problem);
  passed();
}

/** @type {(action: () => unknown) => unknown} What it throws. */
function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error(`${action} did not throw`);
}

/** @type {(misuse: () => unknown, pattern?: RegExp, Kind?: Function) => any} */
function refused(misuse, pattern = /./, Kind = Error) {
  const error = thrownBy(misuse);
  if (!(error instanceof Kind && pattern.test(error.message))) throw error;
  passed();
  return error;
}

/** @type {(misuse: () => unknown, pattern?: RegExp) => any} */
const mistyped = (misuse, pattern) => refused(misuse, pattern, TypeError);

/** Choices that follow from a number, and from nothing else. */
class Choices {
  #state;

  /** @param {number} n */
  constructor(n) {
    this.#state = n;
  }

  /** @param {number} limit */
  below(limit) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  flag() {
    return this.below(2) === 1;
  }

  /** @type {<T>(list: T[]) => T} */
  among(list) {
    return list[this.below(list.length)];
  }
}

/**
 * A small N is the size itself, so that shrinking N shrinks the size. Any other gives each power of two
 * as often as the next.
 * @type {(n: number, most?: number) => number} At least 1.
 */
function sizeOf(n, most = LARGEST_SIZE) {
  const choices = new Choices(n);
  const size = Math.abs(n) <= LARGEST_SIZE ? Math.abs(n) : choices.below(2 << choices.below(12));
  return Math.min(Math.max(size, 1), most);
}

/** @type {<T = number>(length: number, make?: (index: number) => T) => T[]} */
const range = (length, make = (index) => index) => Array.from({ length }, (_, index) => make(index));

/** @type {(object: any, name: string) => any} What is an accessor on one surface, and a call on the other. */
const property = (object, name) => (typeof object[name] === "function" ? object[name]() : object[name]);

/** @type {(value: any) => any} Takes a value to native code and back. */
const echo = (value) => NSArray.arrayWithObject(value).firstObject;

/** @type {(delay: number) => Promise<void>} */
const after = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

/** @type {(value: unknown) => never} */
function raise(value) {
  throw value;
}

module.exports = {
  Choices,
  after,
  alike,
  echo,
  mistyped,
  property,
  raise,
  range,
  refused,
  same,
  sizeOf,
  stepOf,
  thrownBy,
  tracing,
};
