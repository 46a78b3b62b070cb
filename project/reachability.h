#ifndef PROJECT_REACHABILITY_H_
#define PROJECT_REACHABILITY_H_

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <vector>

namespace bridgefuzz {

// Which of `objects` can be reached from `roots`, or from a word of `variables`, by way of the
// heap. Any word may be a pointer, so it errs towards more. Empty if no sanitizer knows the heap.
std::optional<std::set<const void*>> ReachableAmong(const std::vector<const void*>& objects,
                                                    std::vector<const void*> roots,
                                                    std::span<const std::byte> variables);

}  // namespace bridgefuzz

#endif  // PROJECT_REACHABILITY_H_
