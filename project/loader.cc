#include "project/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <tuple>

#include "project/advice.h"
#include "project/api_json.h"
#include "project/api_metadata.h"

namespace bridgefuzz {
namespace {

struct Loaded {
  Project project;
  ProjectWork* work = nullptr;
  const void* library_base = nullptr;
  sanitizers::Edges edges = {};
};

[[noreturn]] void RefuseLibrary(std::string_view error) {
  const std::string advice = AdviseOnLoading(error);
  RefuseProject(fmt::format("native: {}{}{}", advice, advice.empty() ? "" : "\n", error));
}

Loaded Load() {
  const char* file = std::getenv(kProjectVariable);
  const char* build = std::getenv(kProjectBuildVariable);
  if (file == nullptr || build == nullptr) return {};

  Loaded loaded;
  try {
    const auto built = [build](const char* name) {
      const std::ifstream copy(std::filesystem::path(build) / name);
      return (std::ostringstream() << copy.rdbuf()).str();
    };
    loaded.project = ParseProject(built(kProjectFileName), file, [&](const Project&) {
      return api::FromJson(built(api::kFileName));
    });
  } catch (const ProjectError& error) {
    RefuseProject(error.what());
  }
  SetCatalog(loaded.project.catalog);
  if (loaded.project.sources.empty()) return loaded;

  void* library =
      dlopen((std::filesystem::path(build) / kProjectLibrary).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) RefuseLibrary(dlerror());
  void* work = dlsym(library, "bridgefuzz_work");
  loaded.work = reinterpret_cast<ProjectWork* (*)()>(work)();
  Dl_info info = {};
  dladdr(work, &info);
  loaded.library_base = info.dli_fbase;
  reinterpret_cast<void (*)(sanitizers::Edges*)>(dlsym(library, "bridgefuzz_edges"))(&loaded.edges);
  return loaded;
}

// Never destroyed: pool threads may still use it while the process exits.
const Loaded& TheLoaded() {
  static const auto* const loaded = new Loaded(Load());
  return *loaded;
}

void* Exported(const std::string& name) {
  void* address = dlsym(RTLD_DEFAULT, name.c_str());
  if (address == nullptr)
    RefuseProject(fmt::format("metadata: nothing exports {} with C linkage", name));
  return address;
}

// A header may declare what no source defines, or what the bridge cannot pass. Declare() refuses
// those, and scripts do without them.
template <typename Row>
void DeclareWhatIsUsable(std::vector<Row> bridge::Metadata::* list, bridge::Metadata& declared) {
  for (Row& row : declared.*list) {
    if constexpr (requires { row.address; }) row.address = dlsym(RTLD_DEFAULT, row.name.c_str());
    bridge::Metadata one;
    (one.*list).push_back(row);
    std::ignore = bridge::Declare(one);
  }
}

}  // namespace

const Project& LoadProject() { return TheLoaded().project; }

void DeclareProjectMetadata() {
  bridge::Metadata metadata = LoadProject().metadata;
  bridge::Metadata declared = MetadataOf(LoadProject().api);
  metadata.methods = OverrideMethods(declared.methods, metadata.methods, LoadProject().api);
  for (bridge::FunctionDeclaration& row : metadata.functions) row.address = Exported(row.name);
  for (bridge::ConstantDeclaration& row : metadata.constants) row.address = Exported(row.name);
  if (const auto refusal = bridge::Declare(metadata)) RefuseProject("metadata: " + *refusal);
  // The first row for a name stands, which is the project file's.
  DeclareWhatIsUsable(&bridge::Metadata::functions, declared);
  DeclareWhatIsUsable(&bridge::Metadata::constants, declared);
  DeclareWhatIsUsable(&bridge::Metadata::structs, declared);
  DeclareWhatIsUsable(&bridge::Metadata::enums, declared);
}

void RefuseProject(std::string_view problem) {
  fmt::print(stderr, "{}: {}\n", std::getenv(kProjectVariable), problem);
  std::_Exit(2);
}

ProjectWork& TheProjectWork() {
  static auto* const none = new ProjectWork;
  return TheLoaded().work != nullptr ? *TheLoaded().work : *none;
}

sanitizers::Edges ProjectEdges() { return TheLoaded().edges; }

bool IsProjectCode(const void* address) {
  Dl_info info = {};
  return dladdr(address, &info) != 0 && info.dli_fbase == TheLoaded().library_base;
}

}  // namespace bridgefuzz
