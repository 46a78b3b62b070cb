#ifndef SUPERVISOR_BUILD_BINARIES_H_
#define SUPERVISOR_BUILD_BINARIES_H_

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"
#include "base/scratch.h"
#include "bridges/external/launch_plan.h"
#include "supervisor/build/matrix.h"
#include "supervisor/options.h"

namespace bridgefuzz {

inline constexpr char kFuzzBinary[] = "fuzz_cases";
inline constexpr char kReplayBinary[] = "replay_cases";
inline constexpr char kHostBinary[] = "bridge_host";
inline constexpr char kStressBinary[] = "stress_runner";

// The workers for outside bridges have no V8 in them, so they are built beside the command line.
Variant OutsideToolsVariant();

struct Fault {
  std::string name;
  std::filesystem::path patch;
  bool built_in = false;
};

// Those of fuzzers/faults.
std::vector<Fault> BuiltInFaults();
// One of those by its name, or a patch by its path. Throws InputError.
Fault FindFault(const std::string& name);

// The executables of one command, with its faults planted. Each is built once and then pinned, so
// that other builds cannot change it under a run. Any thread may use this.
class Binaries {
 public:
  // Throws InputError for an unknown fault.
  explicit Binaries(const Options& options);

  // Throws InputError if a patch does not apply or the project is amiss, and HarnessError if a
  // binary cannot be had.
  void Prepare(const std::vector<Variant>& variants, const std::vector<std::string>& names);

  // Whether it is there already or may be built.
  bool CanHave(const Variant& variant, const std::string& name) const;

  // Prepares it if need be. For an outside bridge it is the binary that does the same job there,
  // and `edit` may change how that runs the bridge.
  using PlanEdit = std::function<void(LaunchPlan&)>;
  Launch LaunchOf(const Variant& variant, const std::string& name,
                  const std::vector<std::string>& arguments, const PlanEdit& edit = {});

  // Our own shared libraries that the binary may load. It must have been prepared.
  std::vector<std::filesystem::path> LibrariesOf(const Variant& variant,
                                                 const std::string& name) const;

  // Where the text is of a file of the checkout, as the variant's binaries were built from it.
  std::filesystem::path SourceOf(const Variant& variant, const std::filesystem::path& file) const;

  // Builds the unit tests, and gives the CMake build folder.
  std::filesystem::path BuildTests(const Variant& variant, const std::string& target);

  const std::vector<Fault>& faults() const { return faults_; }

 private:
  std::filesystem::path Folder(const Variant& variant) const;
  void Build(const Variant& variant, const std::vector<std::string>& arguments,
             bool with_faults = true);
  void PrepareBuiltin(const std::vector<Variant>& variants, const std::vector<std::string>& names);

  std::filesystem::path OutsideTools() const;
  void PrepareOutside(const Variant& variant, const std::vector<std::string>& names);

  std::filesystem::path ProjectFolder(const Variant& variant) const;
  void PrepareProject(const Variant& variant);
  Launch LaunchAsItIs(const Variant& variant, const std::string& name,
                      const std::vector<std::string>& arguments) const;

  const bool may_build_;
  const unsigned jobs_;
  std::vector<Fault> faults_;
  ScratchFolder pinned_;
  std::mutex mutex_;
  std::set<std::filesystem::path> ready_;
  std::map<Variant, LaunchPlan> plans_;
  bool project_checked_ = false;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_BINARIES_H_
