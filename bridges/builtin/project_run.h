#ifndef BRIDGES_BUILTIN_PROJECT_RUN_H_
#define BRIDGES_BUILTIN_PROJECT_RUN_H_

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "fuzzers/model/world.h"
#include "project/work.h"

namespace bridgefuzz {

// The part of a BuiltinRun that is about a project's code: its calls, and the work that they leave.
class ProjectRun {
 public:
  explicit ProjectRun(const World& world);

  // Calls `line` on `thread`, which is no worker's, and returns when it has.
  void RunOn(Thread thread, const std::function<void()>& line);
  // Runs a group of `invoke` lines in turn, in a way that TSan takes for all at once.
  void Race(std::span<const Frame> lines);
  // `in_script` has JavaScript make the call.
  void Call(const Action& call, const std::function<void()>& in_script);
  void Hold(bool held) { work_.Hold(held); }
  // Runs `ready_tasks`, background work and timers, until none of them has more to do.
  void Turn(const std::function<void()>& ready_tasks);
  void EndLine();

  // For the driver, during Call().
  const Action& call() const { return call_; }
  const Routine& routine() const { return *routine_; }
  void* MakeValue(int index);

  ProjectActivity Activity();
  std::set<NameId> InUse(bool by_globals);
  // Whether an earlier case has left the project's code something.
  static bool HasLeftovers();

  // While objects still have their names. False if no other case may run in this process.
  bool IsSound();
  // After the last teardown. Likewise.
  bool End(bool is_clean);

 private:
  void KeepUnretained(const Action& call);

  const World& world_;
  ProjectWork& work_;
  const bool has_headers_;              // And the case has a line of the project's.
  std::filesystem::path outer_folder_;  // While such a case has a working folder of its own.
  Action call_;
  const Routine* routine_ = nullptr;
  std::vector<void*> values_;
};

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_PROJECT_RUN_H_
