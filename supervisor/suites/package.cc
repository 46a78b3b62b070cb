#include "supervisor/suites/package.h"

#include <fmt/format.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/build/binaries.h"
#include "supervisor/build/build_trees.h"
#include "supervisor/build/platform_probes.h"
#include "supervisor/build/project_build.h"
#include "supervisor/search/parser_targets.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// On macOS its debug information lies beside it.
void CopyBinary(const fs::path& binary, const fs::path& folder) {
  CopyTree(binary, folder / binary.filename());
  const fs::path debug_info = binary.string() + ".dSYM";
  if (fs::exists(debug_info)) CopyTree(debug_info, folder / debug_info.filename());
}

void StageWorkers(Binaries& binaries, const Variant& variant, const std::vector<std::string>& names,
                  const fs::path& prebuilt) {
  const fs::path folder = prebuilt / variant.Preset() / "bin";
  binaries.Prepare({variant}, names);
  for (const std::string& name : names) {
    CopyBinary(binaries.LaunchOf(variant, name, {}).arguments[0], folder);
  }
  for (const fs::path& library : binaries.LibrariesOf(variant, names[0])) {
    CopyBinary(library, folder);
  }
}

// `export` records its cases on `self` in every mode, however narrow the archive is.
void StageSelf(Binaries& binaries, const fs::path& prebuilt) {
  for (const char* engine : {"10", "14"})
    StageWorkers(binaries, {engine, "asan"}, {kHostBinary}, prebuilt);
  for (const char* name : {kFuzzBinary, kReplayBinary, kStressBinary}) {
    const fs::path worker = binaries.LaunchOf({"14", "asan", "self"}, name, {}).arguments[0];
    CopyBinary(worker, prebuilt / OutsideToolsVariant().Preset() / "bin");
  }
}

// `fuzz` runs them in an archive of any engine.
void StageParsers(Binaries& binaries, const fs::path& prebuilt) {
  std::vector<std::string> names;
  for (const ParserTarget& parser : kParserTargets) names.emplace_back(parser.binary);
  StageWorkers(binaries, kParserVariant, names, prebuilt);
}

void StageProjectBuild(Binaries& binaries, const Variant& variant, const fs::path& staged) {
  binaries.BuildTests(variant, kProjectHooks);
  StageProjectFlags(variant.Tree(), staged);
}

void StageBinaries(const Options& options, const fs::path& staged) {
  std::vector<Variant> variants = VariantsOf(Select(options, Everything()));
  std::erase_if(variants, [](const Variant& x) { return !FindEngine(x.engine)->built_in(); });
  if (variants.empty()) throw InputError("an archive holds only the built-in engines");

  const fs::path prebuilt = staged / "prebuilt";
  Binaries binaries(options);
  StageSelf(binaries, prebuilt);
  StageParsers(binaries, prebuilt);
  // Headers are read by a program of the command line's own build, and with its flags.
  CopyBinary(binaries.LaunchOf(OutsideToolsVariant(), "read_headers", {}).arguments[0],
             prebuilt / OutsideToolsVariant().Preset() / "bin");
  StageProjectBuild(binaries, OutsideToolsVariant(), staged);
  const std::string remote = RemoteOf(Root());
  Manifest manifest{OwnRevision(), IsNetworkUrl(remote) ? remote : "", {}, {}};
  for (const Variant& variant : variants) {
    StageWorkers(
        binaries, variant,
        {kFuzzBinary, kReplayBinary, kHostBinary, kStressBinary, kProbesBinary, kFuzzerProbeBinary},
        prebuilt);
    StageProjectBuild(binaries, variant, staged);
    AddOnce(manifest.sanitizers, variant.sanitizer);
    AddOnce(manifest.engines, variant.engine);
  }
  WriteManifest(manifest, staged);
}

void StageFiles(const fs::path& staged) {
  for (const fs::path& path : std::initializer_list<fs::path>{
           "bridgefuzz", "README.md", "known-findings.txt", "docs", "corpora", "runtime/specs",
           "stress/scenarios", "stress/external", "bridges/adapters/self",
           "bridges/adapters/nativescript", "stress/support.js", "stress/worker.js",
           "fuzzers/targets/type_encodings", Jasmine().lexically_relative(Root()),
           "node_modules/jasmine-core/LICENSE",
           // For a project and its workflow.
           "setup/common.sh", "setup/debug-info", "setup/install", "setup/packages.txt",
           "project/bridgefuzz.schema.json", ".github/actions"}) {
    CopyTree(Root() / path, staged / path);
  }
  for (const char* example : {"examples/gallery", "examples/bridge"}) {
    for (const fs::path& path : fs::directory_iterator(Root() / example)) {
      if (path.filename() != "out") CopyTree(path, staged / example / path.filename());
    }
  }
}

}  // namespace

void WritePackage(const Options& options) {
  const Environment environment = CurrentEnvironment();
  const std::string name =
      Lowercase(fmt::format("bridgefuzz-{}-{}", environment.os, environment.arch));
  const fs::path archive =
      fs::absolute(!options.output.empty()
                       ? options.output
                       : (options.out.empty() ? OutFolder() : options.out) / (name + ".tar.gz"));
  CheckOutputFile(archive);

  const ScratchFolder scratch;
  const fs::path staged = scratch.path() / name;
  StageBinaries(options, staged);
  StageFiles(staged);

  Note("gathering libraries and compressing");
  fs::create_directories(archive.parent_path());
  if (RunAttached({{Tool("cmake"), "-DSTAGED=" + staged.string(), "-DARCHIVE=" + archive.string(),
                    "-P", Root() / "setup" / "package.cmake"}}) != 0) {
    throw HarnessError("could not make the archive");
  }
  Print(fmt::format("wrote {} ({} MiB)", Shorten(archive).string(), fs::file_size(archive) >> 20));
}

}  // namespace bridgefuzz
