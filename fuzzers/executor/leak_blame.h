#ifndef FUZZERS_EXECUTOR_LEAK_BLAME_H_
#define FUZZERS_EXECUTOR_LEAK_BLAME_H_

#include <map>
#include <optional>
#include <vector>

#include "bridges/bridge.h"

namespace bridgefuzz {

// Finds the retain in a project's code that no release has balanced. Nothing says which retain a
// release is for, so each is paired with the likeliest: the nearest in time and in the source.
class LeakBlame {
 public:
  void Note(const TracedEvent& entry, int line);
  std::optional<Site> Unbalanced(NameId name) const;

 private:
  struct Retain {
    Site site;
    int line;  // Of the case.
    bool may_be_balanced = false;
  };
  std::map<NameId, std::vector<Retain>> retains_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_LEAK_BLAME_H_
