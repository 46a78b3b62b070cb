// The topics of `exercise` and `await`: the parts of the JavaScript API whose results need no model.
// Conversions of arguments are left to `offer`.
// Each throws if a result is wrong. None touches a named object, or leaves a cycle behind.
"use strict";

(function exercises() {
  /** @type {{script: Function, start: Error}[]} */
  const scripts = [];
  /** @type {(script: Function) => void} The topics follow the line of `script` that calls this. */
  const beginTopics = (script) => void scripts.push({ script, start: new Error() });

  /** @type {(error: any) => {file: string, line: number}[]} */
  const framesOf = (error) =>
    [...`${error?.stack}`.matchAll(/^ +at (?:.*? \()?(.+):(\d+):\d+\)?$/gm)].map(([, file, line]) => ({ file, line: +line }));

  /** @type {(error: unknown) => string | undefined} The innermost line of a topic on its stack. */
  function stepOf(error) {
    for (const { file, line } of framesOf(error)) {
      for (const { script, start } of scripts) {
        const origin = framesOf(start)[1];
        const source = `${script}`;
        const topics = source.slice(source.lastIndexOf("beginTopics(")).split("\n");
        if (file === origin.file && topics[line - origin.line]) return topics[line - origin.line].trim();
      }
    }
    return undefined;
  }

  // A crash leaves no exception, so each check that passes says so.
  const passed = () => fuzzChecks.progress(() => `after its step \`${stepOf(new Error())}\``);

  /** @type {(found: unknown, expected: unknown) => void} */
  function same(found, expected) {
    if (Object.is(found, expected)) return void passed();
    throw new Error(`${String(found)} is not ${String(expected)}`);
  }

  /** @type {(misuse: () => unknown, pattern?: RegExp) => any} */
  function refused(misuse, pattern = /./) {
    try {
      misuse();
    } catch (error) {
      if (!(error instanceof Error && pattern.test(error.message))) throw error;
      passed();
      return error;
    }
    throw new Error(`${misuse} did not throw`);
  }

  /** @type {(object: any, name: string) => any} What is an accessor on one surface, and a call on the other. */
  const property = (object, name) => (typeof object[name] === "function" ? object[name]() : object[name]);

  /** @type {(value: any) => any} */
  const echo = (value) => NSArray.arrayWithObject(value).firstObject;
  /** @type {(delay: number) => Promise<void>} */
  const after = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

  globalThis.fuzzChecks = { same, refused, property, after, beginTopics, stepOf, progress: () => {} };

  beginTopics(exercises);
  /** @type {Record<string, (n: number) => void | Promise<void>>} */
  globalThis.fuzzExercises = {
    conversions(n) {
      for (const text of [`é\0🧪${n}`, ""]) same(echo(text), text);
      same(NSNull.null(), null);
      const number = NSNumber.alloc().initWithInt(n >> 24);
      for (const name of ["charValue", "shortValue", "floatValue"]) same(property(number, name), n >> 24);
      same(property(number, "unsignedIntValue"), (n >> 24) >>> 0);
      same(number.boolValue, n >> 24 !== 0);
      const text = NSMutableString.alloc().initWithUTF8String(`n${n}`);
      same(text.uppercaseString, `N${n}`);
      same(`${text}`, `n${n}`);
      same(`${NSString.stringWithUTF8String(text.UTF8String)}`, `n${n}`);
      same(NSStringFromSelector(NSSelectorFromString("setValue:forKey:")), "setValue:forKey:");
      same(NSClassFromString("NSArray"), NSArray);
      same(echo(NSArray), NSArray);
      same(NSArray.arrayWithObject(NSArray).componentsJoinedByString(""), "NSArray");
      same(typeof NSCocoaErrorDomain, "string");
      same(NSUTF8StringEncoding, 4);
    },

    collections(n) {
      const nested = { n };
      const array = NSArray.arrayWithArray([n, "text", nested, null]);
      same(array.count, 4);
      same([...array][2], nested);
      same(array[0], n);
      same(array[3], null);
      same(array[4], undefined);
      for (const source of [{ key: n, other: 1 }, new Map(Object.entries({ key: n, other: 1 }))]) {
        const dictionary = NSDictionary.dictionaryWithDictionary(source);
        same(dictionary.count, 2);
        same(dictionary.objectForKey("key"), n);
      }
      const bytes = Int32Array.of(0, n);
      for (const source of [bytes, bytes.buffer, new DataView(bytes.buffer)]) {
        same(new Int32Array(interop.bufferFromData(NSData.dataWithData(source)))[1], n);
      }
      const table = NSHashTable.weakObjectsHashTable();
      const member = NSObject.new();
      table.addObject(member);
      same(table.containsObject(member), true);
      same(table.allObjects[0], member);
      __releaseNativeCounterpart(member);
    },

    exceptions(n) {
      const range = refused(() => NSArray.new().objectAtIndex(n >>> 1));
      same(range.name, NSRangeException);
      same(range.nativeException instanceof NSException, true);
      refused(() => NSException.exceptionWithNameReasonUserInfo("Odd", `r${n}`, null).raise(), /r/);
      const absent = `${fuzzScriptFolder()}/absent${n}`;
      const files = NSFileManager.defaultManager;
      const failure = refused(() => files.contentsOfDirectoryAtPathError(absent));
      same(failure.domain, failure.nativeException.domain);
      same(failure.code, failure.nativeException.code);
      const error = new interop.Reference();
      same(files.contentsOfDirectoryAtPathError(absent, error), null);
      same(error.value instanceof NSError, true);
      const thrower = () => {
        throw new Error(`from a block ${n}`);
      };
      refused(() => NSArray.arrayWithObject(n).enumerateObjectsUsingBlock(thrower), /from a block/);
    },

    structs(n) {
      const rect = new CGRect({ origin: { x: n, y: 2 }, size: CGSizeMake(3, 4) });
      const { size } = rect;
      size.width = n;
      same(rect.size.width, n);
      rect.origin = CGPointMake(5, n);
      same(NSValue.valueWithRect(rect).rectValue.origin.y, n);
      same(NSValue.valueWithRange({ location: n >>> 0, length: 1 }).rangeValue.location, n >>> 0);
      same(NSArray.arrayWithArray([1, n]).subarrayWithRange(NSMakeRange(1, 1))[0], n);
      same(new CGPoint().x, 0);
      const partial = CGRectMake(1, 2, 3, 4);
      partial.size = { width: n };
      same(partial.size.height, 0);
      same(interop.sizeof(CGRect), 32);
      same(new interop.Reference(CGRect, interop.handleof(rect)).value.size.width, n);
    },

    pointers(n) {
      const { int32, double, id } = interop.types;
      const memory = interop.alloc(interop.sizeof(int32) * 2);
      const number = new interop.Reference(int32, memory.add(4));
      same(number.value, 0);
      number.value = n;
      same(new Int32Array(interop.bufferFromData(NSData.dataWithBytesLength(memory, 8)))[1], n);
      same(memory.add(4).subtract(4).toNumber(), memory.toNumber());
      interop.free(memory);
      same(new interop.Reference(double, interop.adopt(interop.alloc(8))).value, 0);
      same(new interop.Pointer(n >>> 0).toNumber(), n >>> 0);
      const scanned = new interop.Reference(int32, 0);
      NSScanner.scannerWithString(`${n}`).scanInt(scanned);
      same(scanned.value, n);
      same(`${NSString.stringWithCharactersLength(new interop.Reference(65 + (n & 7)), 1)}`, "ABCDEFGH"[n & 7]);
      same(property(NSValue.valueWithPointer(dispatch_get_main_queue()), "pointerValue").toNumber() > 0, true);
      const bytes = new Int32Array(1);
      NSData.dataWithData(Int32Array.of(n)).getBytesLength(bytes, 4);
      same(bytes[0], n);
      const object = NSObject.new();
      same(new NSObject(interop.handleof(object)), object);
      same(new interop.Reference(id, object).value, object);
    },

    classes(n) {
      const { int32, id } = interop.types;
      const Exposing = NSObject.extend(
        {
          get description() {
            return `described ${n}`;
          },
          "twice:": (number) => 2 * number,
          "echo:": (object) => object,
          copyWithZone: () => NSObject.new(),
          init() {
            this.initialized = n;
            return this.super.init();
          },
        },
        {
          name: "FuzzExposing",
          protocols: [NSCopying],
          exposedMethods: {
            "twice:": { returns: int32, params: [int32] },
            "echo:": { returns: id, params: [id] },
          },
        },
      );
      const instance = Exposing.new();
      same(Exposing.alloc().init().initialized, n);
      same(instance.conformsToProtocol(NSCopying), true);
      same(instance.respondsToSelector("twice:"), true);
      same(instance.performSelectorWithObject("echo:", n), n);
      same(instance.valueForKey("description"), `described ${n}`);
      same(instance.copy().retainCount(), 1);
      same(instance.class(), Exposing);
      same(instance.superclass, NSObject);
      class Declared extends NSObject {
        static ObjCProtocols = [NSLocking];
        static ObjCExposedMethods = { answer: { returns: id, params: [] } };
        answer() {
          return n;
        }
      }
      same(new Declared().performSelector("answer"), n);
      const Accessing = FuzzObject.extend({
        get number() {
          return this.super.number ^ 1;
        },
        set number(number) {
          this.super.number = number;
        },
      });
      const accessing = Accessing.new();
      accessing.setValueForKey(n, "number");
      same(accessing.valueForKey("number"), n ^ 1);
    },

    blocks(n) {
      const array = NSArray.arrayWithArray([n, -1, 1]);
      const sorted = array.sortedArrayUsingComparator((left, right) => Math.sign(left - right));
      same(sorted[0], Math.min(n, -1));
      same(FuzzObject.isBlock(null), 0);
      let visits = 0;
      array.enumerateObjectsUsingBlock((element, index, stop) => {
        same(element, array[index]);
        stop.value = ++visits === 2;
      });
      same(visits, 2);
      NSDictionary.dictionaryWithDictionary({ n }).enumerateKeysAndObjectsUsingBlock((key, value) =>
        same(`${key}${value}`, `n${n}`),
      );
    },

    config(n) {
      const module = require("ns:runtime");
      const { getConfig, setConfig } = module;
      same(Object.isFrozen(module), true);
      const policy = getConfig("releasedObjectPolicy");
      same(typeof getConfig("wrapperLifetimeWarnings"), "boolean");
      same(/^(extended|all)$/.test(getConfig("wrapperLifetimeScope")), true);
      refused(() => getConfig(`key${n}`), /^Unknown runtime config key: 'key/);
      refused(() => getConfig(n), /^getConfig expects/);
      refused(() => setConfig(n), /^setConfig expects/);
      refused(() => setConfig("releasedObjectPolicy", n), /must be 'report'|process-wide/);
      refused(() => setConfig("wrapperLifetimeWarnings", n), /must be a boolean|process-wide/);
      refused(() => setConfig("wrapperLifetimeMode", "rooted"), /read-only|process-wide/);
      same(getConfig("releasedObjectPolicy"), policy);
    },

    events(n) {
      const listener = () => same("called", "removed");
      addEventListener("releasednativeaccess", listener);
      removeEventListener("releasednativeaccess", listener);
      clearTimeout(__ns__setTimeout(listener, n & 7));
      __ns__clearInterval(setInterval(listener, n & 7));
      console.log(n, { n }, NSObject.new());
      console.warn(n);
      console.error(new Error(`${n}`));
    },

    modules(n) {
      const folder = fuzzScriptFolder();
      const module = require(`${folder}/module.js`);
      same(module.twice(n), 2 * n);
      same(require(module.id), module);
      same(require(`${folder}/data.json`).answer, 42);
      refused(() => require(`${folder}/absent${n}.js`), /absent/);
      refused(() => require(`${folder}/malformed.js`));
    },

    weak(n) {
      const [key, other] = [NSObject.new(), NSObject.new()];
      same(new WeakMap([[key, n]]).get(key), n);
      same(new WeakSet([key]).has(other), false);
      same(new WeakSet([key]).has(new Proxy(key, {})), false);
      const reference = new WeakRef(key);
      reference.clear();
      same(reference.get(), key);
      key[Symbol.for("symbol")] = n;
      key[0] = n;
      Object.defineProperty(key, "computed", { get: () => n, configurable: true });
      same(key.computed, n);
      same(Reflect.ownKeys(key).length, 3);
      refused(() => new WeakRef(n));
    },

    // What a line cannot do, being a job of its own: several steps with no end of a job between them.
    jobs(n) {
      const { getConfig, getWrapperLifetimeStats } = require("ns:runtime");
      const isCanary = getConfig("wrapperLifetimeMode") === "canary";
      let deaths = 0;
      const Watched = NSObject.extend({
        get description() {
          const before = deaths;
          __releaseNativeCounterpart(this);
          same(deaths, before);
          return "released in use";
        },
        dealloc: () => void ++deaths,
      });

      const owner = NSMutableArray.arrayWithObject(Watched.new());
      const { canaryStates } = getWrapperLifetimeStats();
      const first = owner[0];
      first.counted = n;
      same(getWrapperLifetimeStats().canaryStates, canaryStates + Number(isCanary));
      first.last = n;
      __releaseNativeCounterpart(first);
      same(owner[0].last, isCanary ? n : undefined);

      same(Watched.new().valueForKey("description"), "released in use");
      same(owner.count, 1);
      same(deaths, 1);
    },

    misuse(n) {
      const array = NSMutableArray.new();
      const misuses = [
        () => array.addObject(),
        () => array.addObject(n, n),
        () => array.addObject(null),
        () => NSArray.arrayWithObjects(n),
        () => NSMutableArray.prototype.addObject.call(NSObject.new(), n),
        () => NSMutableArray.prototype.addObject.call(n, n),
        () => NSMutableArray.arrayWithCapacity.call({}, 1),
        () => Reflect.get(CGPointMake(n, n), "x", array),
        () => array[Symbol.iterator].call({}),
        () => array.addObject(Object.assign(class extends NSObject {}, { ObjCProtocols: [n] })),
        () => array.dealloc(),
        () => array.release(),
        () => array.autorelease(),
        () => array.initWithCapacity(1),
        () => array.performSelector("release"),
        () => NSObject.alloc().performSelector("hash"),
        () => NSAutoreleasePool.new(),
        () => FuzzObject.isBlock(() => n),
        () => NSStringFromClass(),
        () => NSObject.extend(),
        () => NSObject.extend.call({}, {}),
        () => NSObject.extend({}, { protocols: [array] }).new(),
        ...[n, { returns: array }, ...[n, [n], [], [interop.types.void]].map((params) => ({ params }))].map(
          (declared) => () => NSObject.extend({ "take:"() {} }, { exposedMethods: { "take:": declared } }),
        ),
        () => __releaseNativeCounterpart(array, n, n),
        () => __releaseNativeCounterpart({ n }),
        () => dispatch_async(array, () => n),
        () => dispatch_async(dispatch_get_main_queue(), n),
        () => queueMicrotask(n),
        () => require(),
        () => new Worker(),
        () => interop.handleof(n),
        () => interop.bufferFromData(array),
        () => interop.sizeof(`${n}`),
        () => interop.alloc(-1),
        () => interop.free({}),
      ];
      for (const misuse of misuses) refused(misuse);
      same(array.count, 0);
    },

    async timers(n) {
      const order = [];
      await Promise.all([3, 0].map((delay) => after(delay).then(() => order.push(delay))));
      same(order.length, 2);
      let calls = 0;
      await new Promise((resolve) => {
        const tick = () => ++calls > (n & 1) && resolve(clearInterval(interval));
        const interval = setInterval(tick, n & 1);
      });
      await after(1);
      same(calls, (n & 1) + 1);
    },

    async queues(n) {
      const isMainOn = (queue) =>
        new Promise((resolve) => {
          dispatch_async(queue, () => {
            const isMain = NSThread.isMainThread;
            dispatch_async(dispatch_get_main_queue(), () => resolve(isMain));
          });
        });
      same(await isMainOn(dispatch_get_main_queue()), true);
      same(await isMainOn(dispatch_get_global_queue(qos_class_t.QOS_CLASS_DEFAULT, 0)), false);
      same(await isMainOn(dispatch_queue_create(`queue${n}`, null)), false);
    },

    async promises(n) {
      const order = [];
      setTimeout(() => order.push("task"), 0);
      queueMicrotask(() => order.push("microtask"));
      const rejected = Promise.reject(n);
      same(await rejected.catch((reason) => reason), n);
      await after(0);
      same(order.join(), "microtask,task");
    },

    async workers(n) {
      const workers = [0, 1].map(() => new Worker(`${fuzzScriptFolder()}/echo_worker.js`));
      const ask = (worker, order, content) =>
        new Promise((resolve) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => resolve(message) ?? true;
          worker.postMessage({ order, content });
        });
      const [first, second] = workers;
      try {
        same((await ask(first, "echo", new Map([[1, Int32Array.of(n)]]))).get(1)[0], n);
        refused(() => first.postMessage(() => n));
        same(/thrown/.test(await ask(first, "throw", "thrown")), true);
        same(/process-wide/.test(await ask(second, "configure")), true);
        const names = await Promise.all(workers.map((each) => ask(each, "extend", `FuzzRace${n >>> 0}_`)));
        same(new Set(names).size, 2);
        same(await ask(first, "close"), "closed");
      } finally {
        for (const worker of [...workers, second]) worker.terminate();
      }
    },
  };
})();
