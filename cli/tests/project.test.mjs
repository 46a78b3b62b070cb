import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { bridgefuzz, folder, passingCase, read, report, root, run, shell } from "./support.mjs";

const cell = ["--mode", "rooted", "--sanitizer", "asan", "--engine", "14"];
const fuzz = ["fuzz", ...cell, "--target", "project", "--seed", "1"];
const gate = ["gate", ...cell, "--target", "project", "--time", "1s", "--depth", "0", "--objects", "64"];

function edit(cwd, change) {
  const project = JSON.parse(read(cwd, "bridgefuzz.json"));
  change(project);
  fs.writeFileSync(path.join(cwd, "bridgefuzz.json"), JSON.stringify(project));
  return cwd;
}

function gallery(change = () => {}) {
  const cwd = folder();
  bridgefuzz(0, ["init"], { cwd });
  return edit(cwd, change);
}

const example = (name) => folder({ "bridgefuzz.json": read(root, "examples", name, "bridgefuzz.json") });

test("`init` writes a project that fuzzes clean and passes its specs, and overwrites nothing", () => {
  const cwd = gallery();
  bridgefuzz(0, ["fuzz", "--target", "project", "--runs", "1500", "--seed", "1"], { cwd });
  assert.equal(report(cwd, "out/latest").runs.filter(({ executions }) => executions > 0).length, 10);
  assert.match(bridgefuzz(0, ["spec"], { cwd }), /2 passed, 0 failed/);
  assert.match(bridgefuzz(0, ["operations"], { cwd }), /invoke X setView:forKey:/);
  assert.match(bridgefuzz(2, ["init"], { cwd }), /exists already/);
});

const cached = "new v PhotoView;new c ViewCache;invoke c setView:forKey: v string(1)";
for (const { bug, steps, check, symptoms = check, file, culprit, sanitizer = "asan", gates = false } of [
  {
    bug: "OVER_RELEASE",
    steps: `${cached};invoke c removeViewForKey: string(1)`,
    check: /retain-count|early-dealloc/,
    // If the cache is the view's only owner, the view dies on the calling thread, and the extra release
    // goes to freed memory.
    symptoms: /retain-count|early-dealloc|crash|sanitizer|dealloc-thread/,
    file: "ViewCache.m",
    culprit: /CFRelease/,
    gates: true,
  },
  {
    bug: "UNRETAINED_DELEGATE",
    steps: "new v PhotoView;new a PhotoAlbum;invoke v setDelegate: a;release-counterpart a;invoke v layout",
    check: /crash|sanitizer/,
    file: "PhotoView.m",
    culprit: /_observer photoViewDidChange/,
  },
  {
    bug: "BACKGROUND_RELEASE",
    steps: `${cached};release-counterpart v;invoke c purge`,
    check: /dealloc-thread/,
    file: "ViewCache.m",
    culprit: /removeAllObjects/,
  },
  {
    bug: "RETAIN_CYCLE",
    // Loading retains the view through a weak reference, and its release must not clear the culprit.
    steps: "new v PhotoView;invoke v enableTaps;invoke v loadPhoto:completion: string(1) nil",
    check: /leak/,
    file: "PhotoView.m",
    culprit: /_onTap = \^/,
  },
  {
    bug: "DATA_RACE",
    steps: "new c ViewCache;invoke c purge;invoke c purgeCount",
    check: /sanitizer/,
    file: "ViewCache.m",
    culprit: /return _purgeCount|\+\+self->_purgeCount/,
    sanitizer: "tsan",
  },
]) {
  test(`the bug ${bug} is found, shrunk and traced to its line${gates ? ", and fails the gate, as a spec does" : ""}`, () => {
    const cwd = gallery(({ native }) => native.flags.push(`-DBUG_${bug}`));
    const under = (command) => command.map((word) => (word === "asan" ? sanitizer : word));
    fs.writeFileSync(path.join(cwd, "direct.case"), `bridgefuzz 1;${steps}`.replaceAll(";", "\nmain "));
    bridgefuzz(1, under(["replay", "direct.case", ...cell, "--out", "direct"]), { cwd });
    const [direct] = report(cwd, "direct").findings;
    assert.match(direct.check, check);
    const [, line] = direct.title.match(`${file}:(\\d+)`) ?? assert.fail(direct.title);
    assert.match(read(cwd, "Sources", file).split("\n")[line - 1], culprit);

    // The fuzzer may come upon any of the bug's symptoms.
    bridgefuzz(1, under([...fuzz, "--runs", "20000"]), { cwd });
    const [finding] = report(cwd, "out/latest").findings;
    assert.match(finding.check, symptoms);
    assert.ok(finding.operations <= 9, `${finding.operations} lines`);
    assert.match(finding.title, /(ViewCache|PhotoView)\.m:\d+/);
    shell(1, finding.reproduce, { cwd });
    // The gate takes most of a minute, and treats every bug alike.
    if (!gates) return;

    bridgefuzz(0, ["regress", finding.id, "--name", "bug"], { cwd });
    fs.writeFileSync(path.join(cwd, "specs/own.spec.js"), "it('is ours', () => expect(1).toBe(2));");
    bridgefuzz(1, under(gate), { cwd });
    const { findings } = report(cwd, "out/latest");
    assert.ok(findings.some(({ suite }) => suite === "corpus"));
    const failedSpecs = findings.filter(({ suite }) => suite === "spec");
    assert.deepEqual(failedSpecs.map(({ title }) => title.split(":")[0]), ["is ours"]);
    edit(cwd, ({ native }) => native.flags.pop());
    bridgefuzz(0, under(["replay", "regressions/bug.case", ...cell]), { cwd });
  });
}

test("an over-release is traced to its line also where the bridge may have let go of the object", () => {
  const maybeCollected = `${cached.replace("v PhotoView", "v extended PhotoView")};hold-work;drop v;gc`;
  const remove = "invoke c removeViewForKey: string(1)";
  const cwd = gallery(({ native }) => native.flags.push("-DBUG_OVER_RELEASE"));
  for (const [name, steps, expected] of [
    ["dies-with-its-wrapper", `${maybeCollected};${remove}`, "early-dealloc"],
    ["has-another-owner", `${maybeCollected};retain v;${remove}`, "retain-count"],
    ["dies-before-the-queue-is-drained", `${cached}\nbg1 ${remove};drop v\nbg1 gc;turn`, "early-dealloc"],
    ["released-last-by-the-bridge", `${cached};drop v;retain v\nbg1 ${remove}\nbg1 gc`, "early-dealloc"],
  ]) {
    fs.writeFileSync(path.join(cwd, `${name}.case`), `bridgefuzz 1;${steps}`.replaceAll(";", "\nmain "));
    bridgefuzz(1, ["replay", `${name}.case`, ...cell, "--out", name], { cwd });
    const [{ check, title }] = report(cwd, name).findings;
    assert.equal(check, expected, title);
    const [, line] = title.match(/ViewCache\.m:(\d+)/) ?? assert.fail(title);
    assert.match(read(cwd, "Sources/ViewCache.m").split("\n")[line - 1], /CFRelease/);
  }
});

test("a wrong declaration, and a script that throws, are findings; the project's known file accepts one", () => {
  const cwd = gallery(({ classes }) => (classes.ViewCache.methods = { "setView:forKey:": { keeps: false } }));
  const lines = "bridgefuzz 1\nmain new v PhotoView\nmain new c ViewCache\nmain new a PhotoAlbum\n";
  fs.mkdirSync(path.join(cwd, "regressions"));
  fs.writeFileSync(path.join(cwd, "regressions/keeps.case"), `${lines}main invoke c setView:forKey: v string(1)`);
  fs.writeFileSync(path.join(cwd, "script.case"), `${lines}main script showInAlbum v a`);
  fs.writeFileSync(path.join(cwd, "scripts.js"), read(cwd, "scripts.js").replace("before + 1", "-1"));

  const config = ["--config", path.join(cwd, "bridgefuzz.json")];
  const output = bridgefuzz(1, ["replay", path.join(cwd, "script.case"), ...cell, ...config]);
  assert.match(output, /was not told of its view \(.*scripts\.js:12/);
  assert.match(output, /replay .* --config /);

  edit(cwd, (project) => delete project.scripts);
  const once = [...fuzz, "--runs", "1", "--corpus", "elsewhere"];
  assert.match(bridgefuzz(1, once, { cwd }), /declared not to keep.*last retained in .*ViewCache\.m:\d+/);
  fs.writeFileSync(path.join(cwd, "known-findings.txt"), `${report(cwd, "out/latest").findings[0].id} 2999-01-01 Soon.`);
  assert.match(bridgefuzz(0, once, { cwd }), /1 known/);
});

test("what only the compiler or the runtime can tell is refused by name", () => {
  const withoutHeaders = (methods) => (project) => {
    delete project.native.headers;
    delete project.scripts;
    project.classes.PhotoView.methods = methods;
  };
  for (const [change, message] of [
    [({ classes }) => (classes.PhotoVeiw = {}), /classes.PhotoVeiw: neither/],
    [({ classes }) => (classes.PhotoView.methods = { draw: {} }), /methods.draw: the class has no such/],
    [({ classes }) => (classes.PhotoView.setup = ["opne"]), /setup: the class has no instance method opne/],
    [withoutHeaders({ "setDelegate:": { keeps: true, arguments: ["block"] } }), /does not fit the type @/],
    [withoutHeaders({ "loadPhoto:completion:": { keeps: true } }), /signature of its block/],
    [(project) => (project.metadata = { functions: [{ name: "Absent", types: "v" }] }), /nothing exports Absent/],
    [({ scripts }) => (scripts.absent = { file: "scripts.js" }), /exports no function absent/],
    [({ native }) => native.flags.push("-D_photo=+"), /could not compile Sources/],
  ]) {
    assert.match(bridgefuzz(2, [...fuzz, "--runs", "1"], { cwd: gallery(change) }), message);
  }
});

test("metadata gives scripts a C function, and a suppression is applied and recorded", { skip: process.platform !== "linux" }, () => {
  const project = { native: { sources: ["lose.c"] }, metadata: { functions: [{ name: "Lose", types: "vi" }] } };
  const cwd = folder({
    "bridgefuzz.json": JSON.stringify(project),
    "lose.c": "#include <stdlib.h>\nvoid* volatile last;\nvoid Lose(int n) { while (n--) last = malloc(8); }",
    "lose.spec.js": "it('loses memory', () => expect(Lose(10)).toBeUndefined());",
  });
  const spec = ["spec", "lose.spec.js", ...cell, "--out", "results"];
  assert.match(bridgefuzz(1, spec, { cwd }), /memory leak .*\(lose\.c:3\)/);
  edit(cwd, (edited) => (edited.suppressions = [{ rule: "leak:Lose", reason: "A vendor's." }]));
  bridgefuzz(0, spec, { cwd });
  assert.ok(report(cwd, "results").environment.suppressions.includes("leak:Lose (A vendor's.)"));
});

test("a class in ARC runs, and TSan sees its race with free, but none under its lock", () => {
  const source = `#import <Foundation/Foundation.h>
    #include <pthread.h>
    @interface Store : NSObject
    @property(weak) id delegate;
    @end
    @implementation Store {
      NSLock* _lock;
      NSArray* _items;
      int* _scratch;
    }
    static void* Write(void* context) {
      Store* self = (__bridge Store*)context;
      [self->_lock lock];
      *self->_scratch = 1;
      [self->_lock unlock];
      objc_setAssociatedObject(self, Write, self, OBJC_ASSOCIATION_ASSIGN); // Which gives no order.
      return NULL;
    }
    - (void)add:(id)item {
      _items = @[item, @{@"key": @1}[@"key"]];
      _lock = LOCK;
      _scratch = malloc(sizeof(int));
      pthread_t thread;
      pthread_create(&thread, NULL, Write, (__bridge void*)self);
      while (objc_getAssociatedObject(self, Write) == nil) sched_yield();
      [_lock lock];
      free(_scratch);
      [_lock unlock];
      pthread_join(thread, NULL);
    }
    @end`;
  const replay = (code, lock) => {
    const native = { sources: ["Store.m"], flags: ["-fobjc-arc", "-include", "objc/runtime.h", `-DLOCK=${lock}`] };
    const classes = { Store: { methods: { "add:": { keeps: true }, "setDelegate:": { keeps: false } } } };
    const lines = ["new s Store", "new a plain", "new b plain", "invoke s setDelegate: a", "invoke s add: b"];
    const cwd = folder({
      "Store.m": source,
      "bridgefuzz.json": JSON.stringify({ native, classes }),
      "a.case": ["bridgefuzz 1", ...lines].join("\nmain "),
    });
    return bridgefuzz(code, ["replay", "a.case", "--mode", "canary/all", "--engine", "10", "--sanitizer", "tsan"], { cwd });
  };
  replay(0, "[NSLock new]");
  assert.match(replay(1, "nil"), /data race.*Store\.m:\d+/);
});

test("Foundation's classes fuzz clean", () => {
  const cwd = example("foundation");
  bridgefuzz(0, ["fuzz", "--target", "project", "--runs", "1500", "--seed", "1"], { cwd });
});

test("a V8 that only the project names passes the specs and the corpus", () => {
  const cwd = example("engine");
  const all = ["--engine", "node24", "--mode", "all", "--out", "results"];
  for (const suite of [["spec", path.join(root, "runtime/specs")], ["replay", path.join(root, "corpora")]]) {
    bridgefuzz(0, [...suite, ...all], { cwd });
    const { environment, runs } = report(cwd, "results");
    assert.match(environment.engines.node24, /^13\.6\./);
    assert.equal(new Set(runs.map(({ mode }) => mode)).size, 4);
  }
});

test("kFinalizer is detected, and headers that do not match their library are refused", () => {
  const prefix = (name) => run(0, path.join(root, "setup/install"), [name]).trim();
  const headers = (name) => [path.join(prefix(name), "include/node")];
  const libraries = (name) => fs.globSync(path.join(prefix(name), "lib/libnode.*"));
  const resurrect = (code, engine) => {
    const cwd = folder({ "bridgefuzz.json": JSON.stringify({ engines: { own: engine } }), "a.case": passingCase });
    return bridgefuzz(code, ["replay", "a.case", "--engine", "own", "--mode", "resurrecting", "--no-build"], { cwd });
  };
  // Being let through, it finds that nothing has been built.
  assert.match(resurrect(3, { headers: headers("v8-10"), libraries: libraries("v8-10") }), /asan-own-.* is missing/);
  const stock = { headers: headers("v8-14"), libraries: libraries("v8-14") };
  assert.match(resurrect(2, stock), /needs WeakCallbackType::kFinalizer/);
  assert.match(resurrect(2, { ...stock, headers: headers("v8-10") }), /do not match: the libraries lack/);
  assert.match(resurrect(2, { ...stock, defines: ["V8_COMPRESS_POINTERS"] }), /do not match: 'defines'/);

  const patched = (file, before, after) => {
    const copy = folder();
    fs.cpSync(stock.headers[0], copy, { recursive: true, filter: (name) => !name.endsWith("openssl") });
    fs.writeFileSync(path.join(copy, file), read(copy, file).replace(before, after));
    return { ...stock, headers: [copy] };
  };
  assert.match(resurrect(2, patched("v8-version.h", /(V8_MINOR_VERSION) \d+/, "$1 9")), /headers are V8 14\.9.*libraries are V8 14\.6/);
  assert.match(resurrect(2, patched("v8-weak-callback-info.h", /kInternalFields\b/, "$&, kFinalizer")), /do not carry it out/);
});
