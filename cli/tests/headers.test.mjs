import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { bridgefuzz, folder, read, root, run } from "./support.mjs";

const onLinux = process.platform === "linux";
const foundation = "#import <Foundation/Foundation.h>\n";
const json = JSON.stringify;

const runScript = (code, cwd) =>
  bridgefuzz(code, ["run", "app.js", "--mode", "rooted", "--sanitizer", "asan", "--engine", "14"], { cwd });

// The two files of a class with one method.
const classFiles = (stem, { imports = "", body = "" } = {}) => ({
  [`${stem}.h`]: `${foundation}@interface ${path.basename(stem)} : NSObject\n- (void)touch;\n@end\n`,
  [`${stem}.m`]: `#import "${path.basename(stem)}.h"\n${imports}\n@implementation ${path.basename(stem)}\n- (void)touch { ${body} }\n@end\n`,
});

const lamp = {
  "Kit/Lamp.h": `${foundation}#import <Kit/Shade.h>
NS_ASSUME_NONNULL_BEGIN
typedef struct { double red, green; } Tint;
extern NSString* const LampDomain;
extern NSString* const LampNeverDefined;
int LampTwice(int number);
@protocol Dimmable <NSObject>
- (BOOL)canDim;
@optional
- (void)didDim;
@end
__attribute__((swift_attr("@UIActor"))) __attribute__((swift_attr("@Sendable")))
@interface Lamp : NSObject <Dimmable>
@property(nonatomic, getter=isOn) BOOL on;
@property(nonatomic, setter=dimTo:) int level;
@property(nonatomic, weak, nullable) id<Dimmable> delegate;
@property(nonatomic, copy) NSArray<NSString*>* names;
@property(class, readonly) int living;
+ (instancetype)lamp;
- (instancetype)init NS_UNAVAILABLE;
- (instancetype)initWithShade:(Shade)shade edges:(Edges)edges NS_DESIGNATED_INITIALIZER;
- (BOOL)ask:(BOOL(NS_NOESCAPE ^)(NSString* _Nullable name, BOOL on))question;
- (Lamp*)spare NS_RETURNS_RETAINED;
- (void)swallow:(id) __attribute__((ns_consumed)) other;
- (void)feed:(Lamp*)other;
- (Tint)tint;
- (void)log:(NSString*)format, ...;
- (void)log:(NSString*)format arguments:(va_list)arguments;
@end
@interface NSObject (Lamp)
- (BOOL)glows;
@end
NS_ASSUME_NONNULL_END
`,
  "Kit/Types/Shade.h": `${foundation}typedef NS_ENUM(NSInteger, Shade) { ShadeNone = -1, ShadeSilk = 4 };
typedef NS_OPTIONS(NSUInteger, Edges) { EdgesTop = 1, EdgesBottom = 2 };
`,
  "Kit/Lamp.m": `\uFEFF#import <Kit/Lamp.h>
NSString* const LampDomain = @"lamps";
int LampTwice(int number) { return 2 * number; }
static int living;
@implementation Lamp
+ (int)living { return living; }
+ (instancetype)lamp { return [[self alloc] initWithShade:ShadeSilk edges:0]; }
- (instancetype)initWithShade:(Shade)shade edges:(Edges)edges { ++living; return [super init]; }
- (void)dealloc { --living; }
- (BOOL)canDim { return YES; }
- (BOOL)ask:(BOOL(NS_NOESCAPE ^)(NSString*, BOOL))question { return question(@"hall", YES); }
- (Lamp*)spare { return [Lamp lamp]; }
- (void)swallow:(id) __attribute__((ns_consumed)) other {}
- (void)feed:(Lamp*)other { [other swallow:self]; }
- (Tint)tint { return (Tint){0.5, 1}; }
- (void)log:(NSString*)format, ... {}
- (void)log:(NSString*)format arguments:(va_list)arguments {}
@end
@implementation NSObject (Lamp)
- (BOOL)glows { return NO; }
@end
`,
};
const lampProject = (more = {}) => json({ native: { sources: ["Kit"], headers: ["Kit"] }, ...more });

test("the reader reports what headers declare", () => {
  const cwd = folder(lamp);
  fs.copyFileSync(path.join(cwd, "Kit/Types/Shade.h"), path.join(cwd, "Kit/Shade.h"));
  run(0, path.join(root, "setup/build"), ["release-14", "read_headers"]);
  const clang = path.join(run(0, path.join(root, "setup/install"), ["toolchain"]).trim(), "bin/clang");
  const flags = [...read(root, "build/release-14/project-compile.txt").trim().split("\n"), "-fobjc-arc", "-I."];
  const reader = path.join(root, "build/release-14/bin/read_headers");
  const { api } = JSON.parse(run(0, reader, [path.join(cwd, "Kit/Lamp.h"), "--", clang, ...flags], { cwd }));

  const [cls, category] = api.classes;
  const method = (name) => cls.methods.find(({ selector }) => selector === name);
  assert.deepEqual([cls.name, cls.ancestors, cls.protocols], ["Lamp", ["NSObject"], ["Dimmable", "NSObject"]]);
  assert.deepEqual([cls.is_main_actor, cls.is_sendable, cls.is_foreign], [true, true, false]);
  assert.deepEqual([category.name, category.is_foreign, category.methods[0].category], ["NSObject", true, "Lamp"]);
  assert.deepEqual(api.protocols[0].methods.map(({ is_optional }) => is_optional), [false, true]);

  const [copy, weak, assign] = [1, 2, 3];
  assert.deepEqual(
    cls.properties.map(({ getter, setter, holding }) => [getter, setter, holding]),
    [["isOn", "setOn:", assign], ["level", "dimTo:", assign], ["delegate", "setDelegate:", weak], ["names", "setNames:", copy], ["living", "", assign]],
  );
  assert.equal(method("names").result.parts[0].name, "NSString");
  assert.ok(method("init").is_unavailable && method("initWithShade:edges:").is_designated);
  assert.ok(method("lamp").is_class_method && method("lamp").result.is_instancetype);
  assert.match(method("lamp").location, /Kit\/Lamp\.h:20$/);

  const [question] = method("ask:").parameters;
  const [nullable, nonnull] = [1, 2];
  assert.deepEqual([question.no_escape, question.type.encoding], [true, "@?<B@?@B>"]);
  assert.deepEqual([question.type.nullability, question.type.parts[1].nullability], [nonnull, nullable]);
  assert.deepEqual(
    api.enums.map(({ name, is_options, enumerators }) => [name, is_options, enumerators.map(({ value }) => value)]),
    [["Shade", false, [-1, 4]], ["Edges", true, [1, 2]]],
  );
});

const same = `function same(actual, expected) {
  if (actual !== expected) throw new Error(actual + " is not " + expected);
}
const lamp = Lamp.lamp();
`;

test("headers give the bridge its metadata", () => {
  const script = `${same}
    same(lamp.isOn(), false);
    same(lamp.canDim(), true);
    same(lamp.glows(), false);
    same(lamp.ask((name, on) => name === "hall" && on === true), true);
    same(lamp.tint().red, 0.5);
    same(LampDomain + LampTwice(2) + typeof LampNeverDefined, "lamps4undefined");
    try { lamp.log("%@"); same("called", "refused"); } catch (error) { same(error.name, "TypeError"); }

    const count = lamp.retainCount();
    const other = Lamp.extend({ swallow() {} }).lamp();
    other.feed(other);
    lamp.feed(other);
    lamp.swallow(lamp);
    same(lamp.retainCount(), count);
    same(lamp.spare().retainCount(), Lamp.alloc().initWithShadeEdges(4, 1).retainCount() + 1);
    same(lamp.level, 0);`;
  const metadata = { methods: [{ class: "Lamp", selector: "-level", accessor: true }] };
  runScript(0, folder({ ...lamp, "bridgefuzz.json": lampProject({ metadata }), "app.js": script }));
});

test("properties are accessors on NativeScript's surface", () => {
  const script = `${same}
    lamp.on = true;
    lamp.level = 3;
    same(lamp.isOn(), true);
    same(lamp.on, true);
    lamp.dimTo(lamp.level + 1);
    same(lamp.level, 4);
    same(Lamp.living, 1);`;
  runScript(0, folder({ ...lamp, "bridgefuzz.json": lampProject({ surface: "nativescript" }), "app.js": script }));
});

test("headers are read again when a flag, or a file that they include, changes", () => {
  const project = (flags) => json({ native: { sources: ["A.m"], headers: ["A.h"], flags } });
  const cwd = folder({
    "Answer.h": "#ifdef NUMBER\ntypedef int Answer;\n#else\ntypedef BOOL Answer;\n#endif\n",
    "A.h": `${foundation}#import "Answer.h"\n@interface A : NSObject\n+ (Answer)answer;\n@end\n`,
    "A.m": `#import "A.h"\n@implementation A\n+ (Answer)answer { return 1; }\n@end\n`,
    "app.js": `console.log("it is", A.answer());`,
    "bridgefuzz.json": project([]),
  });
  assert.match(runScript(0, cwd), /it is true/);
  fs.writeFileSync(path.join(cwd, "bridgefuzz.json"), project(["-DNUMBER"]));
  assert.match(runScript(0, cwd), /it is 1/);
  fs.writeFileSync(path.join(cwd, "Answer.h"), "typedef BOOL Answer;\n");
  assert.match(runScript(0, cwd), /it is true/);
});

function build(code, source, native = {}) {
  const files = { "A.m": foundation + source, "app.js": "" };
  return runScript(code, folder({ ...files, "bridgefuzz.json": json({ native: { sources: ["A.m"], ...native } }) }));
}

const holder = (statement) =>
  `@interface A : NSObject { id _items; }\n@end\n@implementation A\n- (void)fill { ${statement} }\n@end\n`;

test("code that is built the wrong way for ARC gets a message", () => {
  const forArc = holder("_items = [NSMutableArray array];");
  assert.match(build(2, forArc), /A\.m: it needs ARC.*"arc": true.*\nA\.m:5: _items keeps an autoreleased/);
  assert.match(build(2, "#warning Compile this with ARC\n", { arc: false }), /it needs ARC/);
  assert.match(build(0, holder("_items = [NSMutableArray new];")), /warning: A\.m:5: .*may need ARC/);
  assert.doesNotMatch(build(0, forArc, { withoutArc: ["A.m"] }), /ARC/);

  const byHand = holder("_items = [[NSMutableArray array] retain];");
  assert.match(build(2, byHand, { arc: true }), /was not written for that; list it in native\.withoutArc.*\n.*error:/s);
  assert.doesNotMatch(build(0, byHand, { arc: true, withoutArc: ["A.m"] }), /ARC/);
});

test("what is missing is named above the compiler's output", () => {
  assert.match(build(2, "#import <UIKit/UIKit.h>\n"), /compile A\.m: UIKit is .*\n.*file not found/);
  assert.match(build(2, "", { linkFlags: ["-lnowhere"] }), /libnowhere was not found/);
  const callsSqlite = "int sqlite3_unheard_of(void);\nint f(void) { return sqlite3_unheard_of(); }\n";
  assert.match(build(2, callsSqlite), /sqlite3_unheard_of is undefined; add "-lsqlite3"/);
  const usesClass = "@interface Gone : NSObject\n@end\nid f(void) { return [Gone new]; }\n";
  assert.match(build(2, usesClass), /the class Gone is undefined; add its source/);
});

test("`init --from` writes what the sources need, and says what it left out", () => {
  const cwd = folder({
    ...classFiles("Lib/Core/Cache", { imports: `#import "Old.h"\n#import "Secret.h"\n#import <Lib/Cache+Private.h>` }),
    ...classFiles("Lib/Old/Old", { body: "[[self retain] release];" }),
    ...classFiles("Lib/Screen/View", { imports: "#import <UIKit/UIKit.h>" }),
    ...classFiles("Lib/Screen/Page", { imports: `#import "View.h"`, body: "[[View new] touch];" }),
    ...classFiles("Lib/LibTests/CacheTests"),
    "Lib/Core/Cache+Private.h": "",
    "Lib/Private/Secret.h": "",
    "Lib/Core/Broken.h": "Unheard of;\n",
    "Lib/Core/Extra.swift": "",
    "app.js": "Cache.new().touch(); Old.new().touch();",
  });
  const said = bridgefuzz(0, ["init", "--from", "Lib"], { cwd });
  assert.deepEqual(JSON.parse(read(cwd, "bridgefuzz.json")).native, {
    sources: ["Lib/Core", "Lib/Old"],
    headers: ["Lib/Old", "Lib/Core/Cache.h"],
    arc: true,
    withoutArc: ["Lib/Old/Old.m"],
    includes: ["Lib/Private", "Lib/Screen"],
  });
  assert.equal(JSON.parse(read(cwd, "bridgefuzz.json")).surface, "nativescript");
  assert.match(said, onLinux ? /UIKit is Apple's alone:\n +Lib\/Screen\/View\.m/ : /UIKit is not on macOS/);
  assert.match(said, /it needs View, which is left out:\n +Lib\/Screen\/Page\.m/);
  assert.match(said, /it holds tests:\n +Lib\/LibTests/);
  assert.match(said, /does not compile .*Unheard.*\n +Lib\/Core\/Broken\.h/);
  assert.match(said, /Swift is not built/);
  runScript(0, cwd);
});

test("`init --from` finds a prefix header, a library and modules", () => {
  const native = (files) => {
    const cwd = folder(files);
    bridgefuzz(0, ["init", "fuzzing", "--from", "Lib"], { cwd });
    return JSON.parse(read(cwd, "fuzzing/bridgefuzz.json")).native;
  };
  const old = classFiles("Lib/A", { imports: "int sqlite3_sleep(int);", body: "sqlite3_sleep(PAUSE); [self retain];" });
  assert.deepEqual(native({ ...old, "Lib/Prefix.pch": "#define PAUSE 0\n" }), {
    sources: ["../Lib"],
    headers: ["../Lib"],
    arc: false,
    flags: ["-include", "../Lib/Prefix.pch"],
    linkFlags: ["-lsqlite3"],
  });
  assert.deepEqual(native(classFiles("Lib/A", { imports: "@import Foundation;" })).flags, ["-fmodules"]);
});

test("`init --from .` lists no folder that results go into, and keeps a folder that is named", () => {
  const cwd = folder({ ...classFiles("A"), ...classFiles("Demo/B") });
  assert.doesNotMatch(bridgefuzz(0, ["init", "--from", ".", "Demo"], { cwd }), /holds examples/);
  assert.deepEqual(JSON.parse(read(cwd, "bridgefuzz.json")).native.sources, ["Demo", "A.m"]);
});

test("`init --from` refuses bad input, and overwrites nothing", () => {
  const cwd = folder({ ...classFiles("Lib/A", { body: "oops" }), "Bare/A.m": "", "notes.txt": "" });
  const init = (...args) => bridgefuzz(2, ["init", "new/project", "--from", ...args], { cwd });
  assert.match(init("Nowhere"), /there is no Nowhere/);
  assert.match(init("notes.txt"), /notes\.txt is no folder/);
  assert.match(init("Lib/A.h"), /no Objective-C source/);
  assert.match(init("Bare"), /no public header/);
  assert.match(init("Lib", "--bridge"), /give one/);
  assert.ok(!fs.existsSync(path.join(cwd, "new")));

  assert.match(init("Lib"), /wrote .*1 source does not compile.*undeclared identifier 'oops'/s);
  fs.writeFileSync(path.join(cwd, "new/project/bridgefuzz.json"), "mine");
  assert.match(init("Lib"), /exists already/);
  assert.equal(read(cwd, "new/project/bridgefuzz.json"), "mine");
});
