#include "fuzzers/case/promise_syntax.h"

#include <algorithm>
#include <type_traits>
#include <utility>

namespace bridgefuzz {
namespace {

// `kFirst` is the value of the first word.
template <auto kField, size_t kFirst = 0>
PromiseSpec Field(std::string_view key, std::vector<std::string_view> words) {
  return {key, std::move(words),
          [](const Promises& promises) { return static_cast<size_t>(promises.*kField) - kFirst; },
          [](Promises& promises, size_t word) {
            using Value = std::remove_reference_t<decltype(promises.*kField)>;
            promises.*kField = static_cast<Value>(word + kFirst);
          }};
}

}  // namespace

std::span<const PromiseSpec> AllPromises() {
  static const std::vector<PromiseSpec> specs = {
      Field<&Promises::retains_per_wrapper, 1>("retainsPerWrapper", {"1", "2", "3"}),
      Field<&Promises::one_wrapper>("oneWrapper", {"false", "true"}),
      Field<&Promises::scope>(
          "stateOf", {"nobody", "subclasses", "all", "typescript-subclasses", "unspecified"}),
      Field<&Promises::keeping>("keptBy", {"resurrection", "rooting", "mirroring"}),
      Field<&Promises::weak_key>("weakKey", {"wrapper", "object"}),
      Field<&Promises::collections_to_release, 1>("collectionsToRelease", {"1", "2", "3", "4"}),
      Field<&Promises::release_time>("releaseTime", {"at-once", "by-next-turn"}),
      Field<&Promises::release_thread>("releaseThread", {"any", "home"}),
      Field<&Promises::takes_over>("takesOver", {"false", "true"}),
      Field<&Promises::notice_time>("noticeTime", {"at-once", "by-next-turn"}),
  };
  return specs;
}

bool SetPromise(Promises& promises, std::string_view key, std::string_view word) {
  const auto spec = std::ranges::find(AllPromises(), key, &PromiseSpec::key);
  if (spec == AllPromises().end()) return false;
  const auto found = std::ranges::find(spec->words, word);
  if (found == spec->words.end()) return false;
  spec->set(promises, found - spec->words.begin());
  return true;
}

Promises WeakestPromises() {
  return {.scope = Promises::Scope::kUnspecified,
          .release_time = Promises::ReleaseTime::kByNextTurn,
          .collections_to_release = 4,
          .one_wrapper = false,
          .takes_over = false,
          .notice_time = Promises::ReleaseTime::kByNextTurn};
}

}  // namespace bridgefuzz
