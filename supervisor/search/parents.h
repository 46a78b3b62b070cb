#ifndef SUPERVISOR_SEARCH_PARENTS_H_
#define SUPERVISOR_SEARCH_PARENTS_H_

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fuzzers/case/random.h"
#include "fuzzers/case/targets.h"

namespace bridgefuzz {

// The cases that a campaign breeds from. One serves every target that has its areas, whichever
// found it. Any thread may use this.
class Parents {
 public:
  struct Parent {
    std::string text;
    Mode mode;  // In which it reached something new.
    AreaSet areas;
  };

  void Add(const Case& input, Mode mode);

  // Nothing if the target has none yet.
  std::optional<Parent> Draw(const TargetSpec& target, Random& random) const;

 private:
  mutable std::mutex mutex_;
  std::vector<Parent> parents_;
  std::array<std::vector<size_t>, kTargets.size()> by_target_;  // Indexes into `parents_`.
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_PARENTS_H_
