#ifndef SUPERVISOR_SEARCH_PARENTS_H_
#define SUPERVISOR_SEARCH_PARENTS_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/random.h"
#include "fuzzers/case/targets.h"
#include "supervisor/search/features.h"

namespace bridgefuzz {

// The cases that a campaign breeds from: for each feature, the cheapest that is known to reach it.
// A parent is drawn the more often, the fewer runs have reached its rarest feature. Its children
// reach that too, so a new parent gets many at once, and then gives way. One serves every target
// that has its areas, whichever found it. Any thread may use this.
class Parents {
 public:
  void CountRun(const Reached& reached);
  void Add(const Case& input, Mode mode, std::span<const Feature> features);

  uint32_t RunsOf(Feature feature);

  // Their texts. There are none if the target has no parent yet.
  std::vector<std::string> Draw(const TargetSpec& target, Mode mode, size_t count, Random& random);

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Parent {
    std::string text;
    Mode mode;  // In which it reached its features.
    AreaSet areas;
    size_t cost;
    uint32_t draws = 0;
  };
  struct Record {
    uint32_t runs = 0;
    size_t parent = kNone;
  };

  Record& RecordOf(Feature feature);

  std::mutex mutex_;
  std::vector<Parent> parents_;
  std::vector<std::vector<Record>> records_;  // By space and index.
  std::vector<Feature> with_parents_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_PARENTS_H_
