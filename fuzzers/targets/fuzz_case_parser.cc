// Any bytes give either a located error, or a case that prints and parses back to itself.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/targets/require.h"

namespace bridgefuzz {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const ParseResult lenient = ParseCase(text, Strictness::kLenient);
  const ParseResult strict = ParseCase(text, Strictness::kStrict);
  if (strict.parsed) {
    Require(strict.parsed == lenient.parsed, "strictness does not change a case");
  } else {
    Require(!strict.error.message.empty(), "an error has a message");
    Require(strict.error.line == 0 || strict.error.column > 0, "a line comes with a column");
  }
  if (lenient.parsed) {
    Require(ParseCase(PrintCase(*lenient.parsed), Strictness::kLenient).parsed == lenient.parsed,
            "a printed case parses back to itself");
  }
  return 0;
}

}  // namespace bridgefuzz
