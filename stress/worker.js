// The worker of the `workers` scenario. It leaves native code a function that makes garbage and
// wraps an object of its parent's, on whichever thread calls it.
globalThis.onmessage = ({ data: { slot, shared, closesAfter } }) => {
  let calls = 0;
  stressPutBlock(slot, () => {
    new StressObject().partner = stressGet(shared);
    if (++calls % 100 === 0) gc({ type: "minor" });
    if (calls === closesAfter) close();
    return calls;
  });
  postMessage(null);
};
