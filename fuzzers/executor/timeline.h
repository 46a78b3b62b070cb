#ifndef FUZZERS_EXECUTOR_TIMELINE_H_
#define FUZZERS_EXECUTOR_TIMELINE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bridges/bridge.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Writes the steps of a traced run. It does nothing if the run is not traced.
class Timeline {
 public:
  Timeline(const World& world, const RunOptions& options) : world_(world), options_(options) {}

  // A step may span several lines of the model's, as `settle` does.
  void BeginStep(const Operation& operation, std::optional<size_t> index);
  // The `together` and the `end` of a group. What its lines did is noted at the end.
  void AddMarker(std::string text, size_t index);
  void BeginMarker(std::string text, size_t index);
  void NoteInterleaving(const Interleaving& time_slices);
  void Note(const TracedEvent& entry);
  void NoteNested(HookKey key, const Action& action, const std::string& why_skipped);
  void NoteProgress(const std::string& progress);
  void ForgetProgress();
  void NoteCount(NameId name, int count);
  void NoteTouched(RuntimeId runtime);
  void EndStep(const std::string& why_skipped);

  // For the end of its title: where a project's code last had a hand in the object at fault.
  std::string ProjectsPart(const Failure& failure) const;

  std::vector<Step> Take() && { return std::move(steps_); }

 private:
  void DescribeChanges(Step& step);
  void DescribeWhatWasSeen(Step& step);

  const World& world_;
  const RunOptions& options_;
  std::vector<Step> steps_;
  int last_line_ = 0;                       // The model's, as the last step ended.
  std::vector<std::string> notes_;          // Of the current step.
  std::map<NameId, ObjectStatus> touched_;  // By the current step.
  std::map<NameId, int> counts_;            // That it has read since the object's last call.
  std::map<NameId, ObjectStatus> known_;
  std::map<std::pair<NameId, LedgerEntry::Kind>, std::string> sites_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_TIMELINE_H_
