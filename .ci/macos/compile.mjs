// Usage: node compile.mjs TREE FILE|DIR...
// The second half of .ci/check-macos. TREE is the project, configured for macOS.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const root = path.join(import.meta.dirname, "../..");
const [tree, ...places] = process.argv.slice(2);

const languages = { ".c": "c", ".cc": "c++", ".m": "objective-c", ".mm": "objective-c++" };
const isTest = (file) => /_test\.\w+$|\/tests\/[^/]*$/.test(file);
const isLinuxOnly = (file) =>
  /_(gnu|linux)(_test)?\.\w+$/.test(file) || (file.startsWith(`${root}/objc_layer/`) && !isTest(file));

const read = (file) => fs.readFileSync(file, "utf8");
const output = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1 << 26 });
const quoted = (words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

const cmakeCache = read(path.join(tree, "CMakeCache.txt"));
const setting = (name) => cmakeCache.match(new RegExp(`^${name}:\\w+=(.*)$`, "m"))[1];
const database = JSON.parse(read(path.join(tree, "compile_commands.json")));
const tools = path.dirname(setting("CMAKE_MAKE_PROGRAM"));
const environment = (name) => output(path.join(root, "setup/install"), [name]).trim();

const [oldV8, newV8] = ["v8-10", "v8-14"].map((name) => `${environment(name)}/include/node`);

// A file that matches has branches that the release build for arm64 and the newer V8 passes over.
const otherBuilds = [
  { name: "x86-64", mark: /^#.*\b__x86_64__\b/m, edit: (command) => `${command} --target=x86_64-apple-macos15.0` },
  { name: "ASan", mark: /^#.*\baddress_sanitizer\b/m, edit: (command) => `${command} -fsanitize=address` },
  { name: "TSan", mark: /^#.*\bthread_sanitizer\b/m, edit: (command) => `${command} -fsanitize=thread` },
  {
    name: "V8 10",
    mark: /^#.*\b(BRIDGE_HAS_FINALIZERS|V8_MAJOR_VERSION)\b/m,
    edit: (command) => command.replace(newV8, oldV8).replace("HAS_FINALIZERS=0", "HAS_FINALIZERS=1"),
  },
];

function filesIn(place) {
  if (!fs.statSync(place).isDirectory()) return [fs.realpathSync(place)];
  const listed = output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], place);
  const files = listed.split("\0").slice(0, -1).map((name) => path.join(fs.realpathSync(place), name));
  return files.filter((file) => fs.existsSync(file));
}

// A job is a shell command, and the files that it covers. These are the build's own.
function jobsOfTheBuild() {
  return database.map(({ file, command }) => {
    const isUnity = /\/Unity\/unity_[^/]*$/.test(file);
    const files = isUnity ? [...read(file).matchAll(/^#include "(.*)"/gm)].map(([, member]) => member) : [file];
    return { files: files.map((name) => path.normalize(name)), command: command.replace(/ -o \S+ -c /, " ") };
  });
}

// For what no target compiles: examples, and the parts of other programs.
const apartFlags = [
  ...(process.platform === "darwin" ? [] : ["--target=arm64-apple-macos15.0", "-isysroot", setting("CMAKE_OSX_SYSROOT")]),
  ...["-fblocks", "-Wall", "-Werror", "-I", root, "-I", `${root}/runtime/include`],
  ...["-isystem", newV8, "-DBRIDGE_HAS_FINALIZERS=0"],
  ...["include/glib-2.0", "lib/glib-2.0/include"].flatMap((folder) => ["-isystem", `${environment("gobject")}/${folder}`]),
];

// Those of the project file in this folder or above it.
function projectFlags(folder) {
  const file = path.join(folder, "bridgefuzz.json");
  if (!fs.existsSync(file)) return [root, "/"].includes(folder) ? [] : projectFlags(path.dirname(folder));
  const { arc, includes = [], flags = [] } = JSON.parse(read(file)).native ?? {};
  return [...includes.map((name) => `-I${path.resolve(folder, name)}`), ...(arc ? ["-fobjc-arc"] : []), ...flags];
}

function commandApart(file) {
  const language = languages[path.extname(file)] ?? "c++-header";
  const flags = [...apartFlags, ...projectFlags(path.dirname(file)), "-x", language];
  if (language.includes("++")) flags.push("-std=c++20");
  if (/_arc(_test)?\.mm?$/.test(file)) flags.push("-fobjc-arc");
  return `${quoted([`${tools}/clang`])} ${setting("CMAKE_CXX_FLAGS")} ${quoted([...flags, file])}`;
}

function chooseJobs(files) {
  const sources = files.filter((file) => path.extname(file) in languages);
  const left = new Set(sources);
  const jobs = [];
  // Of two commands for one file, the one with schedule points compiles more of it.
  const weight = (job) => job.files.length + job.command.includes("-DBRIDGE_SCHEDULE_POINTS") / 2;
  for (const job of jobsOfTheBuild().toSorted((first, second) => weight(second) - weight(first))) {
    if (job.files.filter((file) => left.delete(file)).length > 0) jobs.push(job);
  }
  for (const file of left) jobs.push({ files: [file], command: commandApart(file) });

  const commands = new Map(jobs.flatMap((job) => job.files.map((file) => [file, job.command])));
  for (const file of [...sources, ...files.filter((name) => name.endsWith(".h"))]) {
    for (const { name, edit } of otherBuilds.filter(({ mark }) => mark.test(read(file)))) {
      const command = commands.get(file) ?? commandApart(file);
      // A precompiled header serves one build, so its text is read instead.
      const whole = command.replace(/ -Xclang -include-pch -Xclang ("[^"]*"|\S+)/, "");
      jobs.push({ files: [file], build: name, command: edit(whole) });
    }
  }
  return { count: sources.length, jobs };
}

// Ninja would first build and link every library that their targets depend on.
function generateInputs(jobs) {
  for (const [, target, file] of read(path.join(tree, "build.ninja")).matchAll(/^build (embedded\/(\S+)\.inc)\b/gm)) {
    output(`${tools}/cmake`, [`-DINPUT=${root}/${file}`, `-DOUTPUT=${target}`, "-P", `${root}/cmake/embed.cmake`], tree);
  }
  for (const { command, output: header } of database.filter((entry) => entry.output.endsWith(".pch"))) {
    if (jobs.some((job) => job.command.includes(header))) output("sh", ["-c", command], tree);
  }
}

const ccache = quoted([
  `${tools}/ccache`,
  `cache_dir=${tools}/../../ccache`,
  `base_dir=${root}`,
  "hash_dir=false",
  "depend_mode=true",
  "sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime",
]);

// Gives what the compiler said, if it failed.
function compile({ command }, worker) {
  // With a list of dependencies, ccache need not preprocess a file that it has not seen.
  const more = `-fsyntax-only -MD -MT checked -MF dependencies-${worker}.d`;
  const child = spawn(`${ccache} ${command} ${more} 2>&1`, { cwd: tree, shell: true });
  let said = "";
  child.stdout.on("data", (text) => (said += text));
  return new Promise((resolve) => child.on("close", (status) => resolve(status === 0 ? undefined : said)));
}

const { count, jobs } = chooseJobs(places.flatMap(filesIn).filter((file) => !isLinuxOnly(file)));
generateInputs(jobs);

let failed = 0;
const waiting = jobs.values();
async function work(worker) {
  for (const job of waiting) {
    const problem = await compile(job, worker);
    if (problem === undefined) continue;
    failed += 1;
    const names = job.files.map((file) => path.relative(process.cwd(), file)).join(" ");
    console.error(`FAILED for macOS${job.build ? ` (${job.build})` : ""}: ${names}\n${problem}`);
  }
}
await Promise.all(Array.from({ length: os.availableParallelism() }, (_, worker) => work(worker)));

console.log(`macOS: ${count} source files, ${jobs.length} compilations, ${failed} failed`);
process.exitCode = failed > 0 || count === 0 ? 1 : 0;
