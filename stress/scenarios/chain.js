// A long chain, in which each object's -dealloc lets go of the next.
// The hazard: a release is added to the queue while it drains. The stack must not grow with that.
const { demand, onQueue, scenario, turn } = require("../support.js");

const STACK_ALLOWANCE = 16 * 1024;

let links = [];
let stackPositions = [];

const Link = StressObject.extend({
  /** @param {number} stackPosition */
  willDie(stackPosition) {
    stackPositions.push(stackPosition);
    if (links.length % 10_000 === 0) stressProgress();
    if (links.length > 0) __releaseNativeCounterpart(links.pop());
  },
});

scenario(100_000, async ({ objects }) => {
  stackPositions = [];
  links = Array.from({ length: objects }, () => {
    const link = new Link();
    link.requireMainThread();
    link.announceDeath();
    return link;
  });
  await onQueue(0, 1, () => __releaseNativeCounterpart(links.pop()));
  await turn();
  demand(stackPositions.length === objects, "leak", "the chain did not drain", links.length);
  const flat = stackPositions.every((at) => Math.abs(at - stackPositions[0]) < STACK_ALLOWANCE);
  demand(flat, "result", "the stack grew as the chain drained");
  return objects - 1;
});
