#include "fuzzers/targets/edge_watch.h"

#include <algorithm>
#include <utility>

// Reading the counters is no business of a sanitizer's, and would be slow.
#define UNINSTRUMENTED __attribute__((no_sanitize("address", "thread", "undefined")))

namespace bridgefuzz {
namespace {

constexpr uint8_t kCasesUntilCommon = 8;
constexpr uint8_t kWatched = 0xff;

using Word [[gnu::aligned(1), gnu::may_alias]] = uint64_t;

// The first index from `start` on at which both have a bit in common, or `size`.
UNINSTRUMENTED size_t FindCommon(const uint8_t* left, const uint8_t* right, size_t start,
                                 size_t size) {
  size_t i = start;
  while (i + sizeof(Word) <= size && (*reinterpret_cast<const Word*>(left + i) &
                                      *reinterpret_cast<const Word*>(right + i)) == 0) {
    i += sizeof(Word);
  }
  while (i < size && (left[i] & right[i]) == 0) ++i;
  return i;
}

}  // namespace

void ListSet(std::span<const uint8_t> counters, size_t first, std::vector<uint32_t>& indexes) {
  const uint8_t* const bytes = counters.data();
  const size_t size = counters.size();
  for (size_t i = 0; (i = FindCommon(bytes, bytes, i, size)) < size; ++i)
    indexes.push_back(static_cast<uint32_t>(first + i));
}

EdgeWatch::EdgeWatch(std::vector<std::span<const uint8_t>> counters)
    : counters_(std::move(counters)) {
  for (const std::span<const uint8_t> each : counters_) cases_.resize(cases_.size() + each.size());
  watched_.assign(cases_.size(), kWatched);
}

void EdgeWatch::EndLine(const Origin& line) {
  size_t first = 0;
  for (const std::span<const uint8_t> each : counters_) {
    uint8_t* const watched = watched_.data() + first;
    for (size_t i = 0; (i = FindCommon(each.data(), watched, i, each.size())) < each.size(); ++i) {
      watched[i] = 0;
      found_.push_back({static_cast<uint32_t>(first + i), line});
    }
    first += each.size();
  }
}

void EdgeWatch::EndCase(protocol::CaseEnded& ended) {
  const size_t before = ended.edges.size();
  size_t first = 0;
  for (const std::span<const uint8_t> each : counters_)
    ListSet(each, std::exchange(first, first + each.size()), ended.edges);
  for (const uint32_t edge : std::span(ended.edges).subspan(before)) {
    cases_[edge] = std::min<int>(cases_[edge] + 1, kCasesUntilCommon);
    watched_[edge] = cases_[edge] < kCasesUntilCommon ? kWatched : 0;
  }
  ended.rare_edges = std::exchange(found_, {});
}

}  // namespace bridgefuzz
