// The promises of each mode, for up to thousands of objects at once.
"use strict";

const { Choices, after, alike, range, same, sizeOf } = require("./support/checks.js");
const { addressOf, objectAt } = require("./support/native.js");
const { Where, collect, configured, mode, scope, watchCounters, withScratch } = require("./support/scratch.js");

const isResurrecting = mode === "resurrecting";
const isCanary = mode === "canary";

let Extended, owner, plans, held, references, map, set, registry, finalized, moved;

/** @type {(test: (plan: any) => boolean) => number[]} */
const those = (test) => plans.filter(test).map(({ index }) => index);
const isInScope = ({ isExtended }) => isExtended || scope === "all";
const isAlive = ({ isOwned, isHeld }) => isOwned || isHeld;
const keepsState = (plan) => plan.isHeld || (plan.isOwned && isInScope(plan));
const keepsWrapper = (plan) => plan.isHeld || (keepsState(plan) && !isCanary);

/** @type {(runtime: any, plan: any) => void} */
function make(runtime, { index, isExtended, isOwned, isHeld, isMarked }) {
  const object = runtime.watch((isExtended ? Extended : NSObject).new(), index);
  if (isOwned) owner.addObject(object);
  if (isHeld) held.set(index, object);
  if (!isMarked) return;
  object.mark = index;
  map.set(object, index);
  set.add(object);
  references.set(index, new WeakRef(object));
  registry.register(object, index);
}

// Each is a job of its own.
exports.inside = {
  /** @type {(runtime: object, n: number) => void} */
  plan(_, n) {
    const choices = new Choices(n);
    // A trait is either mixed or the rule, so that one kind of object can reach the full size.
    const traits = ["isExtended", "isOwned", "isHeld", "isMarked"].map((name) => [
      name,
      choices.flag() ? () => choices.flag() : () => name !== "isHeld",
    ]);
    const extra = range(16, (bits) => Object.fromEntries(traits.map(([name], i) => [name, Boolean((bits >> i) & 1)])));
    plans = [...range(sizeOf(n), () => Object.fromEntries(traits.map(([name, choose]) => [name, choose()]))), ...extra].map(
      (plan, index) => ({ ...plan, index }),
    );
    [Extended, owner, held, references, map, set, finalized] = [
      NSObject.extend({}),
      NSMutableArray.new(),
      new Map(),
      new Map(),
      new WeakMap(),
      new WeakSet(),
      [],
    ];
    registry = new FinalizationRegistry((index) => finalized.push(index));
    moved = watchCounters();
  },

  /** @param {any} runtime */
  fill: (runtime) =>
    configured({ wrapperLifetimeWarnings: true }, async () => {
      for (const plan of plans) make(runtime, plan);
      await after(0); // A new WeakRef keeps its target until the job ends.
      collect();
      alike(
        runtime.takeDead(),
        those((plan) => !isAlive(plan)),
      );
      await after(0);
    }),

  /** @param {any} runtime */
  count(runtime) {
    const states = (test) => (isCanary ? those((plan) => plan.isMarked && isInScope(plan) && test(plan)).length : 0);
    alike(runtime.census(), {
      wrappers: 1 + those(keepsWrapper).length,
      pending: 0,
      states: states(isAlive),
      unsweptStates: 0,
      references: 0,
    });
    const lost = isResurrecting ? those((plan) => plan.isMarked && plan.isOwned && !keepsState(plan)).length : 0;
    alike(moved(), {
      collected: those((plan) => !keepsWrapper(plan)).length,
      releasedExplicitly: 0,
      queuedReleases: 0,
      stateLostCandidates: lost,
      stateLostConfirmed: lost,
      canaryStates: states(() => true),
      canaryNativeDeaths: states((plan) => !isAlive(plan)),
    });
    same(moved().resurrections >= those((plan) => !plan.isHeld && keepsState(plan)).length, isResurrecting);
    alike(runtime.takeOutput(), isResurrecting ? [["warning", /properties of a NSObject were lost/]] : []);
    alike(
      finalized.splice(0).sort((left, right) => left - right),
      those((plan) => plan.isMarked && !keepsState(plan)),
    );
  },

  look() {
    const owned = plans.filter(({ isOwned }) => isOwned);
    const found = owned.map(({ index }, i) => {
      const object = owner[i];
      return [object.mark, map.get(object), set.has(object), references.get(index)?.deref() === object, object.retainCount()];
    });
    alike(
      found,
      owned.map((plan) =>
        plan.isMarked && keepsState(plan) ? [plan.index, plan.index, true, true, 2] : [undefined, undefined, false, false, 2],
      ),
    );
    alike(
      those((plan) => !keepsState(plan) && references.get(plan.index)?.deref() !== undefined),
      [],
    );
  },

  // Each living object is left with a wrapper that was made on the runtime's thread, and no owner.
  disown() {
    const objects = new Set([...held.values(), ...owner]);
    held.clear();
    held.set(0, objects);
    owner.removeAllObjects();
    return [objects.size, addressOf([...objects].at(-1))];
  },

  /** @type {(runtime: any, living: number, address: number) => void} */
  queue(runtime, living, address) {
    moved = watchCounters();
    held.clear();
    collect();
    alike([runtime.takeDead(), moved().queuedReleases, runtime.census()], [[], living, { wrappers: 1, pending: living }]);
    held.set(0, objectAt(address));
    alike([held.get(0).retainCount(), runtime.census()], [1, { wrappers: 2, pending: living - 1 }]);
  },

  // One object with many of everything.
  /** @type {(runtime: any, n: number) => void} */
  overload(runtime, n) {
    const choices = new Choices(n);
    const size = sizeOf(n);
    const object = runtime.watch(Extended.new(), -1);
    const twin = {};
    const maps = range(size, (i) => new WeakMap([[object, i]]));
    const keys = [...range(size, (i) => `key${i}`), Symbol()];
    const edits = [
      (target, key, i) => Reflect.set(target, key, i),
      (target, key, i) =>
        Reflect.defineProperty(target, key, {
          value: i,
          writable: i % 2 === 0,
          enumerable: i % 3 === 0,
          configurable: i % 5 > 0,
        }),
      (target, key) => Reflect.defineProperty(target, key, { get: Date.now, set: undefined, configurable: true }),
      (target, key) => Reflect.deleteProperty(target, key),
    ];
    for (const key of keys) object[key] = twin[key] = 0;
    for (let i = 0; i < size + 8; i++) {
      const [edit, key] = [choices.among(edits), choices.among(keys)];
      for (const target of [object, twin]) edit(target, key, i);
    }
    for (let i = 0; i <= size; i++) owner.addObject(object);
    same(object.retainCount(), size + 2);
    while (owner.count > 1) owner.removeLastObject();
    references = { maps, twin };
  },

  /** @type {(runtime: any, n: number) => void} */
  revisit(runtime, n) {
    const { maps, twin } = references;
    for (let i = sizeOf(n, 9); i > 0; i--) gc({ type: i % 3 === 1 ? "major" : "minor" });
    const describe = (target) => Reflect.ownKeys(target).map((key) => [key, Object.getOwnPropertyDescriptor(target, key)]);
    const object = owner[0];
    alike(describe(object), describe(twin));
    alike(
      maps.map((each) => each.get(object)),
      range(maps.length),
    );
    __releaseNativeCounterpart(object);
    owner[0] = runtime.watch(Extended.new(), -2);
    // One object is wrapped and released again and again.
    for (let i = 0; i < maps.length; i++) __releaseNativeCounterpart(owner[0]);
    alike(runtime.takeDead(), [-1]);
    owner.removeAllObjects();
    alike(runtime.takeDead(), [-2]);
  },
};

/** @param {number} n */
exports.run = (n) =>
  withScratch(module, n, (runtime) => {
    for (const name of ["plan", "fill", "count", "look"]) runtime.call(name, n);
    const [living, address] = runtime.call("disown");
    runtime.callAt(Where.anotherThread, "queue", living, address);
    runtime.runReadyTasks();
    alike(
      runtime.takeDeaths().map(([, wasOnItsThread]) => wasOnItsThread),
      range(living - 1, () => true),
    );
    for (const name of ["overload", "revisit"]) runtime.call(name, n);
  });
