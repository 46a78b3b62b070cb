#ifndef REPORTS_METHOD_NAMES_H_
#define REPORTS_METHOD_NAMES_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace bridgefuzz {

// Puts the names of Objective-C methods in place of their symbols.
//
// On Linux the symbol of -[A(B) c:d:] is _i_A_B_c_d_. An underscore may also be one of the name's
// own, so only the debug information has the true name. That of any other method is a guess.
class MethodNames {
 public:
  MethodNames() = default;
  // From the bytes of a library with debug information.
  explicit MethodNames(std::string_view library);

  // A block becomes "a block in -[A run]", on macOS too.
  std::string Apply(std::string_view text) const;

 private:
  std::optional<std::string> NameOf(std::string_view symbol) const;
  std::optional<std::string> MethodOf(std::string_view symbol) const;

  std::map<std::string, std::string, std::less<>> by_symbol_;
};

}  // namespace bridgefuzz

#endif  // REPORTS_METHOD_NAMES_H_
