// Where the fixture library is absent, this plays its part for the core operations, with Foundation
// and the TNSApi class of NativeScript's own fixtures.
//
// An object of the case is an NSError, the one subclassable Foundation class that keeps what it is
// given. Its code is its name. It has an array of the objects that it owns, and first in that array
// a TNSApi whose -dealloc reports the death. Native code is played by passing raw pointers, which
// make no wrapper.
/* exported standIn */

/**
 * Lends `use` a wrapper that is gone when it returns, so that no collection has a say.
 * @template T
 * @param {object} wrapper
 * @param {(wrapper: object) => T} use
 * @returns {T}
 */
function briefly(wrapper, use) {
  try {
    return use(wrapper);
  } finally {
    __releaseNativeCounterpart(wrapper);
  }
}

/**
 * The objects of one case.
 * @param {(line: string) => void} record
 */
function standInObjects(record) {
  const living = new Map();
  const Witness = TNSApi.extend({
    methodCalledInDealloc() {
      if (living.delete(this.property)) record(`deallocated ${this.property}`);
    },
  });

  /** @type {(name: number, Class: any) => any} */
  function make(name, Class) {
    const owned = NSMutableArray.new();
    briefly(Witness.new(), (witness) => {
      witness.property = name;
      owned.addObject(witness);
    });
    const made = briefly(NSMutableDictionary.new(), (userInfo) => {
      userInfo.setObjectForKey(owned, "owned");
      return Class.alloc().initWithDomainCodeUserInfo("bridgefuzz", name, userInfo);
    });
    const pointer = interop.handleof(made);
    living.set(name, { pointer, owned: briefly(owned, interop.handleof), ownedNames: [null], owners: NSMutableArray.new() });
    record(`made ${name}`);
    return made;
  }

  /** @type {(owner: {owned: object}, use: (array: any) => void) => void} */
  const withOwned = (owner, use) => briefly(new NSMutableArray(owner.owned), use);
  /** @type {(object: any, key: string) => number | null} */
  const ask = (object, key) =>
    briefly(NSValue.valueWithNonretainedObject(object), (value) => value.valueForKeyPath(`nonretainedObjectValue.${key}`));

  /** @type {Record<string, (x: number, y: number) => void>} */
  const actions = {
    kCreate: (x) => briefly(make(x, NSError), () => actions.kRetain(x)),
    kRetain: (x) => living.get(x).owners.addObject(living.get(x).pointer),
    kRelease: (x) => living.get(x).owners.removeLastObject(),
    kOwn(x, y) {
      living.get(x).ownedNames.push(y);
      withOwned(living.get(x), (owned) => owned.addObject(living.get(y).pointer));
    },
    kDisown(x, y) {
      const owner = living.get(x);
      const index = owner.ownedNames.indexOf(y);
      owner.ownedNames.splice(index, 1);
      withOwned(owner, (owned) => owned.removeObjectAtIndex(index));
    },
  };
  return { living, make, ask, actions };
}

/**
 * @param {Record<string, any>} adapter
 * @param {Record<string, any>[]} steps
 * @returns {Record<string, any>} An adapter whose FuzzLink plays the steps.
 */
function standIn(adapter, steps) {
  const commands = { begin: -1, turn: -7, quit: -10 }; // As fuzzers/fixtures/link/wire.h has them.
  const queues = new Map([["main", dispatch_get_main_queue()]]);
  const counts = new Map();
  let entry, nextName;
  let lines = [];
  const finalized = []; // The main loop may run these callbacks before their turn.
  let lastBackground = "bg1";
  let population = 0;
  let index = 0;
  let divergence = "";

  const record = (/** @type {string} */ line) => lines.push(`${NSThread.isMainThread ? "main" : lastBackground} ${line}`);
  const { living, make, ask, actions } = standInObjects(record);
  const wordsOf = (/** @type {number} */ at) => steps[at].requests.at(-1).split(" ");
  const threadOf = (/** @type {number} */ at) => (wordsOf(at)[0] === "do" ? wordsOf(at)[1] : "main");
  const isTurn = (/** @type {number} */ at) => wordsOf(at)[0] === "turn";

  /** @type {(thread: string, job: () => void) => void} */
  function post(thread, job) {
    if (!queues.has(thread)) queues.set(thread, dispatch_queue_create(thread, null));
    dispatch_async(queues.get(thread), job);
  }

  function check() {
    void NSThread.isMainThread; // A native call makes the releases that are due on this thread.
    for (const [name, { pointer }] of living) {
      const count = ask(pointer, "retainCount");
      if (counts.get(name) !== count) lines.push(`count ${name} ${count}`);
      counts.set(name, count);
    }
    if (living.size !== population) lines.push(`population ${living.size - population}`);
    population = living.size;
    if (isTurn(index)) lines.push(...finalized.splice(0));
    // A released-access event comes only as the job ends, which is after this.
    const comparable = (answer) => answer.filter((line) => !line.includes(" called -1 2 ")).sort();
    if (`${comparable(lines)}` !== `${comparable(steps[index].answer)}`) divergence = [index, ...lines].join("\n");
    lines = [];
    index++;
  }

  function runStep() {
    if (divergence) return;
    const [verb, thread, , opcode, ...numbers] = wordsOf(index);
    const [code, x, y, z] = numbers.map(Number);
    if (verb === "do" && thread !== "main") lastBackground = thread;
    if (verb === "begin") entry(commands.begin, 1, 0, 0);
    else if (opcode in actions) actions[opcode](x, y);
    else if (verb === "do") entry(code, x, y, z);
    check();
  }

  // No public API holds the main thread's event loop back, but a job on another thread does, as it
  // has the Locker. So neighbouring background steps are one job, which first posts the steps that
  // follow on the main thread: they then come before any task that the bridge posts meanwhile.
  function play() {
    if (divergence || index === steps.length) return entry(commands.quit, 0, 0, 0);
    if (isTurn(index)) return entry(commands.turn, 0, 0, 0);
    if (steps[index].releaseWaits) for (const step of steps.slice(index)) step.open = true;
    let end = index;
    // A WeakRef keeps its target until the job ends.
    for (let keeps = false; end < steps.length && threadOf(end) !== "main" && !(keeps && wordsOf(end)[3] === "kGc"); end++) {
      keeps ||= ["kWeakRef", "kDeref"].includes(wordsOf(end)[3]);
    }
    const inBackground = end - index;
    while (end < steps.length && threadOf(end) === "main" && !isTurn(end)) end++;
    const onMain = end - index - inBackground;
    post(threadOf(index), () => {
      for (let i = 0; i < onMain; i++) post("main", runStep);
      post("main", play);
      for (let i = 0; i < inBackground; i++) runStep();
    });
  }

  const FuzzLink = {
    rehearse() {},
    divergence: () => divergence,
    connect: (/** @type {Function} */ given) => (entry = given),
    hold() {
      if (index > 0) check(); // A turn has ended.
      play();
    },
    /** @param {string} text */
    tell(text) {
      if (text.startsWith("called -1 0 ")) finalized.push(`main ${text}`);
      else if (text.startsWith("replied")) record(text.split(" ", 4).join(" "));
      else if (!text.startsWith("collects")) record(text);
    },
    activity: () => lines.length + finalized.length,
    starting: () => -1,
    shape: () => 1,
    expect: (/** @type {number} */ name) => (nextName = name),
    named: (/** @type {number} */ name) => new NSError(living.get(name).pointer),
    identify: (/** @type {object} */ wrapper) => ask(wrapper, "code") ?? -1,
  };

  return Object.create(adapter, {
    FuzzLink: { value: FuzzLink },
    FuzzObject: { value: NSError },
    subclass: { value: () => NSError.extend({}) },
    construct: { value: (Class) => make(nextName, Class) },
    send: { value: (receiver, method, ...rest) => (receiver === FuzzLink ? FuzzLink[method](...rest) : receiver.code) },
  });
}
