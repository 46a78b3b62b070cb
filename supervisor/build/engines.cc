#include "supervisor/build/engines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <sstream>
#include <utility>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"
#include "supervisor/project_file.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr double kProbeSeconds = 600;

// Readies one engine of the project in build/engines, where cmake/engine.cmake looks for it.
class EngineSetUp {
 public:
  explicit EngineSetUp(ProjectEngine engine) : engine_(std::move(engine)) {}

  Engine Run() {
    if (!engine_.package.empty()) Install();
    const std::string build_name =
        fmt::format("{}-{:.8}", engine_.name,
                    Fingerprint(fmt::format("{} {} {}", Strings(engine_.headers),
                                            Strings(engine_.libraries), engine_.defines)));
    folder_ = Root() / "build" / "engines" / build_name;
    LinkFolders();

    const fs::path remembered = folder_ / ("probe-" + Stamp());
    const std::string answers = fs::exists(remembered) ? ReadFile(remembered) : Probe();
    Engine engine = {engine_.name, build_name, {}, Answer(answers, "has-finalizers").has_value()};
    std::istringstream version(*Answer(answers, "library"));
    for (int& part : engine.version) (version >> part).ignore();
    engine.named_to_tsan = OperatingSystem() == "macOS" || HasSharedV8();
    Describe(engine, Answer(answers, "platform").value());
    if (!fs::exists(remembered)) WriteFile(remembered, answers);
    return engine;
  }

 private:
  static std::vector<std::string> Strings(const std::vector<fs::path>& paths) {
    return {paths.begin(), paths.end()};
  }

  static std::optional<std::string> Answer(std::string_view answers, std::string_view step) {
    for (const std::string_view line : Lines(answers)) {
      if (line.substr(0, line.find(' ')) == step)
        return std::string(Trim(line.substr(step.size())));
    }
    return std::nullopt;
  }

  [[noreturn]] void Refuse(std::string_view problem, std::string_view log = {}) const {
    throw InputError(fmt::format("{}: engines.{}: {}{}{}", Shorten(CurrentProject().file).string(),
                                 engine_.name, problem, log.empty() ? "" : "\n",
                                 Abridge(log, 1500)));
  }

  bool HasSharedV8() const {
    return std::ranges::any_of(engine_.libraries, [](const fs::path& library) {
      const std::string name = library.filename();
      return (name.starts_with("libv8") || name.starts_with("libnode")) && !name.ends_with(".a");
    });
  }

  void Install() {
    const fs::path prefix = OutputOf({{Root() / "setup" / "install", engine_.package}});
    engine_.headers = {prefix / "include" / "node"};
    for (const fs::directory_entry& entry : fs::directory_iterator(prefix / "lib")) {
      if (entry.path().filename().string().starts_with("libnode."))
        engine_.libraries = {entry.path()};
    }
    if (engine_.libraries.empty()) Refuse("that package has no libnode");
  }

  // CMake and the linker cannot take every character that a path may have, so they are given links.
  void LinkFolders() {
    fs::create_directories(folder_);
    size_t links = 0;
    const auto link_to = [&](const fs::path& target) {
      fs::path link = folder_ / std::to_string(links++);
      std::error_code made_before;
      fs::create_directory_symlink(target, link, made_before);
      return link;
    };
    for (fs::path& headers : engine_.headers) headers = link_to(headers);
    for (fs::path& library : engine_.libraries)
      library = link_to(library.parent_path()) / library.filename();
  }

  // Changes when V8 is built again.
  std::string Stamp() const {
    std::vector<fs::path> files = engine_.libraries;
    files.push_back(Root() / "project" / "engine_probe.cc");
    for (const fs::path& folder : engine_.headers) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with("v8")) files.push_back(entry.path());
      }
    }
    std::ranges::sort(files);
    std::string times;
    for (const fs::path& file : files)
      times += fmt::format("{} ", fs::last_write_time(file).time_since_epoch().count());
    return Fingerprint(times);
  }

  std::string Probe() const {
    Note("probing the engine " + engine_.name);
    const ScratchFolder scratch;
    const std::string program = scratch.path() / "probe";
    const fs::path object = scratch.path() / "probe.o";
    const fs::path platform = scratch.path() / "platform.o";
    const fs::path tasks = scratch.path() / "tasks.o";
    for (const Completed& result : {Compile("project/engine_probe.cc", object),
                                    Compile("runtime/engine/task_queue.cc", tasks),
                                    Compile("runtime/engine/platform_v8.cc", platform)}) {
      if (result.status == 0) continue;
      Refuse("its headers do not compile; they must be those of V8 10 or later, with libplatform/",
             result.log);
    }
    const Completed linked = Link({object, tasks, platform}, program);
    const bool needs_node = linked.status != 0;
    if (needs_node && (Compile("runtime/engine/platform_node.cc", platform).status != 0 ||
                       Link({object, tasks, platform}, program).status != 0)) {
      Refuse(
          "its headers and libraries do not match: the libraries lack what the headers declare. "
          "They may be of two versions of V8, or built with other defines or another C++ library",
          linked.log);
    }
    const Completed run = RunLogged({{program}}, kProbeSeconds);
    Judge(run);
    return fmt::format("{}\nplatform {}\n", run.log, needs_node ? "node" : "v8");
  }

  Completed Compile(const fs::path& source, const fs::path& object) const {
    Launch compile{
        {Tool("clang++"), "-std=c++20", "-I", Root(), "-c", Root() / source, "-o", object}};
    for (const fs::path& folder : engine_.headers)
      compile.arguments.push_back("-isystem" + folder.string());
    for (const std::string& define : engine_.defines) compile.arguments.push_back("-D" + define);
    return RunLogged(compile, kProbeSeconds);
  }

  Completed Link(const std::vector<fs::path>& objects, const fs::path& program) const {
    Launch link{{Tool("clang++"), "-o", program, "-pthread"}};
    link.arguments.insert(link.arguments.end(), objects.begin(), objects.end());
    if (OperatingSystem() != "macOS")
      link.arguments.insert(link.arguments.end(), {"-fuse-ld=lld", "-Wl,--allow-shlib-undefined"});
    for (const fs::path& library : engine_.libraries) {
      link.arguments.insert(link.arguments.end(),
                            {library, "-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    }
    return RunLogged(link, kProbeSeconds);
  }

  void Judge(const Completed& run) const {
    const std::optional<std::string> library = Answer(run.log, "library");
    if (!library) Refuse("its libraries do not load", run.log);
    const std::string headers = *Answer(run.log, "headers");
    if (*library != headers && !library->starts_with(headers + ".") &&
        !library->starts_with(headers + "-")) {
      Refuse(
          fmt::format("its headers and libraries do not match: the headers are V8 {}, but the "
                      "libraries are V8 {}",
                      headers, *library));
    }
    if (!Answer(run.log, "works")) {
      Refuse(
          "its headers and libraries do not match: 'defines' must be those that V8 was built with, "
          "such as V8_COMPRESS_POINTERS",
          run.log);
    }
    if (Answer(run.log, "declares-finalizers") && !Answer(run.log, "has-finalizers")) {
      Refuse(
          "its headers and libraries do not match: the headers have WeakCallbackType::kFinalizer, "
          "but the libraries do not carry it out");
    }
  }

  void Describe(const Engine& engine, std::string_view platform) const {
    std::string text = fmt::format(
        "set(BRIDGE_HAS_FINALIZERS {:d})\nset(v8_blinds_tsan {:d})\nset(v8_platform {})\n"
        "set(v8_defines {})\n",
        engine.has_finalizers, !engine.named_to_tsan, platform, fmt::join(engine_.defines, " "));
    const auto append = [&text](std::string_view list, const fs::path& path) {
      text += fmt::format("list(APPEND {} [==[{}]==])\n", list, path.string());
    };
    for (const fs::path& folder : engine_.headers) append("v8_headers", folder);
    for (const fs::path& library : engine_.libraries) {
      append("v8_libraries", library);
      append("v8_library_folders", library.parent_path());
    }
    // CMake would run again for a newer file.
    const fs::path file = folder_ / "engine.cmake";
    if (!fs::exists(file) || ReadFile(file) != text) WriteFile(file, text);
  }

  ProjectEngine engine_;
  fs::path folder_;
};

std::vector<Engine> ListEngines() {
  std::vector<Engine> engines;
  for (const ProjectEngine& engine : CurrentProject().engines) {
    RequireCheckout("a project's own engine");
    engines.push_back(EngineSetUp(engine).Run());
  }
  engines.insert(engines.end(), {{"14", "14", {14, 6}, false}, {"10", "10", {10, 2}, true}});
  std::ranges::stable_sort(engines, std::greater(), &Engine::version);
  return engines;
}

}  // namespace

const std::vector<Engine>& Engines() {
  static const std::vector<Engine> engines = ListEngines();
  return engines;
}

const Engine* FindEngine(std::string_view name) {
  const auto engine = std::ranges::find(Engines(), name, &Engine::name);
  return engine == Engines().end() ? nullptr : &*engine;
}

}  // namespace bridgefuzz
