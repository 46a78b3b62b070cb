#ifndef FUZZERS_CASE_SKETCH_H_
#define FUZZERS_CASE_SKETCH_H_

#include <optional>
#include <vector>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// A rough guess at each name's state after some lines, from the table's hints alone. It only
// steers generation: a wrong guess costs a skipped line.
class Sketch {
 public:
  void Apply(const Operation& operation);

  bool Exists(NameId id) const;
  bool Satisfies(NameId id, Need need) const;
  // An index into Catalog::classes, if it is an instance of one.
  std::optional<int32_t> ClassOf(NameId id) const { return states_[id].cls; }
  // The runtime whose variable got it last. Nothing stands for the first runtime.
  std::optional<NameId> HolderOf(NameId id) const { return states_[id].holder; }

 private:
  struct State {
    bool exists = false;
    bool held = false;
    bool anchored = false;  // Another object leads to it.
    std::optional<int32_t> cls = {};
    std::optional<NameId> holder = {};
    int owners = 0;
    int collections_while_loose = 0;
  };

  static bool IsLoose(const State& state);
  static void ApplyEffect(Effect effect, State& state);

  std::vector<State> states_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_SKETCH_H_
