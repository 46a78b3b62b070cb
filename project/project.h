#ifndef PROJECT_PROJECT_H_
#define PROJECT_PROJECT_H_

// A project file, bridgefuzz.json. docs/projects.md is its guide.

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/capabilities.h"
#include "fuzzers/case/catalog.h"
#include "project/api.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

inline constexpr char kProjectFileName[] = "bridgefuzz.json";
inline constexpr size_t kMaxProjectBytes = size_t{1} << 20;

// How the command line tells a worker of the project: the file's own path, and a folder with what
// was made from it as the command began.
inline constexpr char kProjectVariable[] = "BRIDGEFUZZ_PROJECT";
inline constexpr char kProjectBuildVariable[] = "BRIDGEFUZZ_PROJECT_BUILD";
inline constexpr char kProjectLibrary[] = "libproject.so";

struct ProjectError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ProjectEngine {
  std::string name;
  std::string package = {};  // If set, it has the headers and the library.
  std::vector<std::filesystem::path> headers = {};
  std::vector<std::filesystem::path> libraries = {};
  std::vector<std::string> defines = {};
};

// An outside bridge. docs/bridges.md explains the fields.
struct ProjectBridge {
  std::string name;
  std::filesystem::path directory = {};  // In which the command runs.
  std::vector<std::string> command = {};
  std::map<std::string, std::string> environment = {};
  std::filesystem::path adapter = {};
  std::string objects = {};
  std::optional<CapabilitySet> capabilities = {};
  std::map<std::string, std::string> promises = {};  // In the words of promise_syntax.h.
  std::string sanitizer = {};
  std::string frames = {};
  double start_seconds = 0;
};

// The one built-in adapter to which a project gives a command, and any other fields that differ.
inline constexpr std::string_view kNativeScriptBridge = "nativescript";

struct Suppression {
  std::string rule;
  std::string reason;
};

// A class or method of the headers that cases do not use.
struct LeftOut {
  std::string name;  // "PhotoView", "-[PhotoView log:]"
  std::string reason;
};

// Every path is absolute.
struct Project {
  bool exists() const { return !file.empty(); }
  std::filesystem::path folder() const { return file.parent_path(); }

  std::filesystem::path file;
  std::string text;

  std::vector<std::filesystem::path> sources;  // Files, also where folders were given.
  std::vector<std::filesystem::path> headers;  // Likewise.
  std::vector<std::filesystem::path> includes;
  bool arc = false;
  std::vector<std::filesystem::path> sources_without_arc;
  std::vector<std::string> flags;
  std::vector<std::string> link_flags;
  api::Api api;  // What `headers` declare.
  bridge::Surface surface = bridge::Surface::kMethods;
  bridge::Metadata metadata;  // The file's own. Functions and constants have no address yet.
  Catalog catalog;
  std::vector<LeftOut> omissions;
  std::vector<std::filesystem::path> specs;
  std::vector<ProjectEngine> engines;
  std::vector<ProjectBridge> bridges;
  std::vector<Suppression> suppressions;
  std::filesystem::path known;  // Empty if there is none.
  std::filesystem::path corpus;
  std::filesystem::path regressions;
};

// Says what the headers of a project declare. Only the fields of `native` are filled in by then.
using ApiSource = std::function<api::Api(const Project&)>;

// `text` is that of `file`, which must be absolute. Throws ProjectError, which does not name it.
Project ParseProject(std::string text, const std::filesystem::path& file,
                     const ApiSource& api_source = {});

}  // namespace bridgefuzz

#endif  // PROJECT_PROJECT_H_
