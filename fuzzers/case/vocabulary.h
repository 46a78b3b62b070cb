#ifndef FUZZERS_CASE_VOCABULARY_H_
#define FUZZERS_CASE_VOCABULARY_H_

// The words of a case other than its operations. Each array is indexed by its enumeration.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "fuzzers/case/enum_set.h"

namespace bridgefuzz {

// kWorker is the thread of the worker that the line addresses: `worker@w`.
enum class Thread : uint8_t { kMain, kBg1, kBg2, kBg3, kBg4, kWorker };
using ThreadSet = EnumSet<Thread>;
inline constexpr auto kThreadNames =
    std::to_array<std::string_view>({"main", "bg1", "bg2", "bg3", "bg4", "worker"});
inline constexpr size_t kBackgroundThreadCount = 4;

constexpr std::string_view ThreadName(Thread thread) {
  return kThreadNames[static_cast<size_t>(thread)];
}

// What a name stands for. The operation that creates the name decides.
enum class NameKind : uint8_t {
  kObject,
  kFoundation,
  kBlock,
  kValue,
  kView,
  kRuntime,
  kWorker,
  kInstance
};
using NameKindSet = EnumSet<NameKind>;
// What a project's methods and scripts can be given.
inline constexpr NameKindSet kObjectKinds = {NameKind::kObject, NameKind::kFoundation,
                                             NameKind::kInstance};

struct NameKindSpec {
  std::string_view noun;
  std::string_view prefix;  // Of generated names. Objects have none: they are a, b, c.
};
inline constexpr auto kNameKinds = std::to_array<NameKindSpec>({
    {"an object", ""},
    {"a Foundation object", "f"},
    {"a native block", "block"},
    {"a JS value", "v"},
    {"a buffer or struct", "view"},
    {"a runtime", "runtime"},
    {"a worker", "w"},
    {"an instance of a project's class", "p"},
});

// A setting of the whole case, from an `option` line.
enum class Option : uint8_t { kGcIncremental, kGcConcurrent, kGcStress, kFreshRuntime };
using OptionSet = EnumSet<Option>;
struct OptionSpec {
  std::string_view keyword;
  std::string_view help;
};
inline constexpr auto kOptions = std::to_array<OptionSpec>({
    {"gc-incremental", "V8 marks in steps, between and during lines"},
    {"gc-concurrent", "V8 marks and sweeps on its own threads"},
    {"gc-stress", "V8 collects and compacts at random moments, every few lines"},
    {"fresh-runtime", "the case gets a new runtime, whose class names its other runtimes share"},
});
inline constexpr OptionSet kCollectorOptions = {Option::kGcIncremental, Option::kGcConcurrent,
                                                Option::kGcStress};

inline constexpr auto kSanitizerNames = std::to_array<std::string_view>({"asan", "tsan", "none"});

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_VOCABULARY_H_
