#ifndef FUZZERS_TARGETS_REQUIRE_H_
#define FUZZERS_TARGETS_REQUIRE_H_

#include <cstdio>
#include <cstdlib>

namespace bridgefuzz {

inline void Require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "check failed: %s\n", property);
  std::abort();
}

}  // namespace bridgefuzz

#endif  // FUZZERS_TARGETS_REQUIRE_H_
