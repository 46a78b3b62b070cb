// `offer`, `exercise` and `await`. Their scripts are the modules of exercises/, a file for each topic.
// A runtime loads one at its first use, as every collection would pay for them.
"use strict";

/**
 * @param {Record<string, any>} driver What driver.js lends it.
 * @returns {Record<string, Function>} Operations, by opcode, and what the driver needs of them.
 */
globalThis.fuzzExerciseOperations = ({ held, isTracing, progress }) => {
  /** @type {Map<string, any>} */
  const modules = new Map();
  let conclusion;

  /** @type {(name: string) => any} */
  function load(name) {
    if (!modules.has(name)) modules.set(name, require(`${fuzzScriptFolder()}/exercises/${name}.js`));
    return modules.get(name);
  }

  /** @type {(topic: string, number: number) => void | Promise<void>} */
  function start(topic, number) {
    progress(() => "before its first check");
    load("support/checks").tracing.isOn = isTracing();
    return load(topic).run(number);
  }

  /** @param {unknown} error */
  function fail(error) {
    const step = isTracing() && load("support/checks").stepOf(error);
    if (step) progress(() => `in its step \`${step}\``);
    throw error;
  }

  return {
    kOffer(x, kind, type, way, n) {
      const types = fuzzVocabulary.operations.find(({ name }) => name === "kOffer").choices[2];
      return { number: Number(load("support/offers")(held(x), kind, types.indexOf(type), way, n)) };
    },
    kExercise(topic, number) {
      try {
        start(topic, number);
      } catch (error) {
        fail(error);
      }
    },
    kAwait(topic, number) {
      conclusion = new Error("it never finished");
      start(topic, number).then(
        () => (conclusion = undefined),
        (error) => (conclusion = error),
      );
    },
    conclude() {
      if (conclusion) fail(conclusion);
    },
  };
};
