#ifndef FUZZERS_MODEL_OFFERS_H_
#define FUZZERS_MODEL_OFFERS_H_

// The words in which native code describes what an `offer` has brought it.
//
//   a number or boolean  7  0.5  true       a string or selector  "text"
//   an NSDate            date(1000)         data or a C string    bytes(0700)
//   an NSArray           [7, "s"]           an NSDictionary       {"key": 7}, sorted
//   a class or protocol  class(NSObject)    a named object        object(0)
//   a block              block(RESULT)      a pointer             at(THE INT THERE)
//   a CGPoint            (7, 1)             nil and NSNull        nil  null

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/case/case.h"
#include "fuzzers/model/observations.h"

namespace bridgefuzz::offers {

inline constexpr int kBlockArgument = 7;
inline constexpr std::string_view kAllocation = "alloc";

// Each byte of the memory behind a Reference, until something is written there.
inline constexpr uint8_t kUnwritten = 0x55;

struct Mismatch {
  std::string_view rule;
  std::string found;
  std::string expected;
};

// Compares what came of an `offer` line with the table of conversions.
std::optional<Mismatch> Judge(const Action& offer, const Reply& reply,
                              std::span<const std::string> deliveries);

}  // namespace bridgefuzz::offers

#endif  // FUZZERS_MODEL_OFFERS_H_
