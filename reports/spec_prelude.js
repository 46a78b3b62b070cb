/* global programs */
/* exported step, inSameJob, beforeDrain */

// The rest runs those steps. An object of the case is an NSError, the one subclassable Foundation
// class that keeps what it is given: an array of the objects it owns, and first in that array a
// TNSApi whose -dealloc reports the death. Native code is played by passing raw pointers, which
// make no wrapper.

/**
 * @typedef {{timing: string, thread: string, words: string[], facts: Record<string, object>}} Step
 * @param {string} timing
 * @param {string} line
 * @param {Record<string, object>} [facts] What the model expects of each object afterwards.
 * @returns {Step}
 */
function parse(timing, line, facts = {}) {
  const [thread, ...words] = line.split(" ");
  return { timing, thread, words, facts };
}

/** A job of its own, once the main queue has run what was posted before it. */
function step(line, facts) {
  return parse("step", line, facts);
}

/** In the background job of the step before, so that the main thread cannot drain in between. */
function inSameJob(line, facts) {
  return parse("inSameJob", line, facts);
}

/** On the main thread, posted before the background job collects, and so ahead of the drain. */
function beforeDrain(line, facts) {
  return parse("beforeDrain", line, facts);
}

/** @returns {string} */
function currentMode() {
  try {
    const { getConfig } = require("ns:runtime");
    return `${getConfig("wrapperLifetimeMode")}/${getConfig("wrapperLifetimeScope")}`;
  } catch {
    return "resurrecting/extended"; // A runtime without modes has only this one.
  }
}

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
 * @param {Step[]} steps
 * @param {() => void} done
 */
function play(steps, done) {
  const objects = new Map();
  const variables = new Map();
  const queues = new Map([["main", dispatch_get_main_queue()]]);
  const weakMap = new WeakMap();
  const weakSet = new WeakSet();
  let events = 0;
  let stepThread = null;
  let lastBackground = null;
  const registry = new FinalizationRegistry((name) => {
    events++;
    objects.get(name).finalized++;
  });
  const Extended = NSError.extend({});
  const Witness = TNSApi.extend({
    methodCalledInDealloc() {
      events++;
      const outsideSteps = NSThread.isMainThread ? "main" : lastBackground;
      [...objects.values()][this.property].diedOn = stepThread ?? outsideSteps;
    },
  });

  function make(name, Class) {
    const owned = NSMutableArray.new();
    briefly(Witness.new(), (witness) => {
      witness.property = objects.size;
      owned.addObject(witness);
    });
    const made = briefly(NSMutableDictionary.new(), (userInfo) => {
      userInfo.setObjectForKey(owned, "owned");
      return Class.alloc().initWithDomainCodeUserInfo("bridgefuzz", 0, userInfo);
    });
    objects.set(name, {
      pointer: interop.handleof(made),
      owned: briefly(owned, interop.handleof),
      ownedNames: [null],
      owners: NSMutableArray.new(),
      finalized: 0,
    });
    return made;
  }

  const living = (name) => (objects.get(name)?.diedOn ? undefined : objects.get(name));
  const withOwned = (object, use) => briefly(new NSMutableArray(object.owned), use);
  const ifHeld = (use) => (name, other) => variables.has(name) && use(variables.get(name), other);

  function countOf(name) {
    if (!living(name)) return 0;
    return briefly(NSValue.valueWithNonretainedObject(living(name).pointer), (value) =>
      value.valueForKeyPath("nonretainedObjectValue.retainCount"),
    );
  }

  function isReleased(wrapper) {
    try {
      wrapper.retainCount();
      return false;
    } catch (error) {
      return error instanceof ReferenceError;
    }
  }

  // No public API tells of a collection, so this is several times a young generation.
  function allocate() {
    const kept = [];
    for (let i = 0; i < 1 << 13; i++) kept[i % 16] = new Array(1 << 10).fill(i);
  }

  const operations = {
    new(name, kind) {
      if (!objects.has(name)) variables.set(name, make(name, kind === "plain" ? NSError : Extended));
    },
    create(name) {
      if (!objects.has(name)) briefly(make(name, NSError), () => operations.retain(name));
    },
    wrap: (name) => living(name) && variables.set(name, new NSError(living(name).pointer)),
    drop: (name) => variables.delete(name),
    retain: (name) => living(name)?.owners.addObject(living(name).pointer),
    release: (name) => living(name)?.owners.count > 0 && living(name).owners.removeLastObject(),
    own(name, other) {
      const owner = living(name);
      if (!owner || !living(other) || owner.ownedNames.includes(other)) return;
      owner.ownedNames.push(other);
      withOwned(owner, (owned) => owned.addObject(living(other).pointer));
    },
    disown(name, other) {
      const index = living(name)?.ownedNames.indexOf(other) ?? -1;
      if (index < 0) return;
      living(name).ownedNames.splice(index, 1);
      withOwned(living(name), (owned) => owned.removeObjectAtIndex(index));
    },
    set: ifHeld((wrapper, number) => (wrapper.caseValue = Number(number))),
    link: ifHeld((wrapper, other) => ifHeld((target) => (wrapper.caseLink = target))(other)),
    unlink: ifHeld((wrapper) => delete wrapper.caseLink),
    call: ifHeld(isReleased),
    pass: ifHeld((wrapper) => briefly(NSObject.new(), (receiver) => receiver.isEqual(wrapper))),
    "release-counterpart": ifHeld((held) => isReleased(held) || __releaseNativeCounterpart(held)),
    "weakmap-set": ifHeld((wrapper) => weakMap.set(wrapper, true)),
    "weakmap-delete": ifHeld((wrapper) => weakMap.delete(wrapper)),
    "weakset-add": ifHeld((wrapper) => weakSet.add(wrapper)),
    weakref: (name) => ifHeld((held) => (objects.get(name).weakRef = new WeakRef(held)))(name),
    deref(name) {
      if (!objects.get(name)?.weakRef) return;
      const target = objects.get(name).weakRef.deref();
      return target ? variables.set(name, target) : variables.delete(name);
    },
    register: (name) => ifHeld((wrapper) => registry.register(wrapper, name))(name),
    gc(kind) {
      if (kind === "pressure") return allocate();
      return kind === "minor" ? gc({ type: "minor" }) : __collect();
    },
    // What they wait for has happened by the time they run.
    turn() {},
    settle() {},
    expect(name, claim, argument) {
      const facts = {
        alive: { alive: true },
        dead: { alive: false },
        released: { released: true },
        "in-weakmap": { held: true, inWeakMap: true },
        count: { count: Number(argument) },
        value: { held: true, value: argument === "none" ? null : Number(argument) },
        "died-on": { diedOn: argument },
      };
      check(`expect ${name} ${claim}`, name, facts[claim]);
    },
  };

  function check(line, name, facts) {
    const wrapper = variables.get(name);
    const readers = {
      alive: () => Boolean(living(name)),
      count: () => countOf(name),
      diedOn: () => objects.get(name)?.diedOn,
      held: () => variables.has(name),
      released: () => variables.has(name) && isReleased(wrapper),
    };
    // What a released wrapper shows is left open, unless the case itself asks.
    if (wrapper && (facts.held || !isReleased(wrapper))) {
      readers.value = () => wrapper.caseValue ?? null;
      readers.linked = () => wrapper.caseLink !== undefined;
      readers.inWeakMap = () => weakMap.has(wrapper);
      readers.inWeakSet = () => weakSet.has(wrapper);
    }
    const expectFact = (fact, found, wanted) =>
      expect(`${line}: ${name} has ${fact} ${found}`).toBe(`${line}: ${name} has ${fact} ${wanted}`);
    for (const [fact, wanted] of Object.entries(facts)) {
      if (fact in readers) expectFact(fact, readers[fact](), wanted);
    }
    if (facts.finalized) {
      const [least, most] = facts.finalized;
      const { finalized } = objects.get(name);
      expectFact("finalized", finalized, Math.min(Math.max(finalized, least), most));
    }
  }

  /** @param {Step} step */
  function run({ thread, words, facts }) {
    stepThread = thread;
    if (!NSThread.isMainThread) lastBackground = thread;
    try {
      operations[words[0]](...words.slice(1));
      for (const name of Object.keys(facts)) check(`${thread} ${words.join(" ")}`, name, facts[name]);
    } catch (error) {
      expect(`${words.join(" ")} threw ${error}`).toBe("");
    }
    stepThread = null;
  }

  function post(thread, job) {
    if (!queues.has(thread)) queues.set(thread, dispatch_queue_create(thread, null));
    dispatch_async(queues.get(thread), job);
  }

  // A drain may lead to a finalization callback, and each of those is a task of its own.
  function turn(next, hops = 2 + objects.size) {
    return hops === 0 ? next() : setTimeout(() => turn(next, hops - 1), 0);
  }

  function settle(next, quietRounds = 0) {
    if (quietRounds === 3) return next();
    const before = events;
    __collect();
    return turn(() => settle(next, events === before ? quietRounds + 1 : 0));
  }

  function playFrom(first) {
    if (first === steps.length) return done();
    let end = first + 1;
    while (end < steps.length && steps[end].timing !== "step") end++;
    const group = steps.slice(first, end);
    const job = () => {
      for (const each of group) if (each.timing === "beforeDrain") post("main", () => run(each));
      for (const each of group) if (each.timing !== "beforeDrain") run(each);
      post("main", () => playFrom(end));
    };
    const start = () => post(group[0].thread, job);
    const keyword = group[0].words[0];
    if (keyword === "settle") return settle(start);
    return keyword === "turn" ? turn(start) : start();
  }

  playFrom(0);
}

it(`does what the model expects in ${currentMode()}`, function (done) {
  const program = programs.find(({ modes }) => modes.includes(currentMode()));
  if (!program) pending("The case is not for this mode");
  play(program.steps, done);
}, 60000);
