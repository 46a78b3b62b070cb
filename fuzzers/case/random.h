#ifndef FUZZERS_CASE_RANDOM_H_
#define FUZZERS_CASE_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <random>

namespace bridgefuzz {

// Gives the same sequence for a seed on every platform, which the standard distributions do not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Next() { return engine_(); }
  // `bound` must not be 0.
  size_t Below(size_t bound) { return Next() % bound; }
  bool OneIn(size_t odds) { return Below(odds) == 0; }

  // `items` must not be empty.
  template <typename Container>
  auto& Pick(Container& items) {
    return items[Below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_RANDOM_H_
