#ifndef PROJECT_ADVICE_H_
#define PROJECT_ADVICE_H_

// One line that says why a project's code does not build or load, and what to change.

#include <cstdint>
#include <string>
#include <string_view>

namespace bridgefuzz {

enum class Platform : uint8_t { kLinux, kMacOs };
#ifdef __APPLE__
inline constexpr Platform kThisPlatform = Platform::kMacOs;
#else
inline constexpr Platform kThisPlatform = Platform::kLinux;
#endif

struct Advice {
  enum class Cause : uint8_t {
    kUnknown,
    kOtherPlatform,
    kNeedsArc,
    kRefusesArc,
    kMissingFile,
    kMissingFlag
  };

  Cause cause = Cause::kUnknown;
  std::string problem = {};  // Both are empty if the cause is unknown.
  std::string remedy = {};

  std::string Line() const { return problem + "; " + remedy; }
};

// From what the compiler said of one file. It may have succeeded, with a #warning about ARC.
Advice AdviseOnCompiling(std::string_view diagnostics, bool uses_arc,
                         Platform platform = kThisPlatform);

Advice AdviseOnLinking(std::string_view diagnostics, Platform platform = kThisPlatform);

inline constexpr char kNeedsArc[] = "it needs ARC, and is built without";
inline constexpr char kUseArc[] = R"(set "arc": true under "native")";

// From what dlerror() said. Empty if that is not about an undefined symbol.
std::string AdviseOnLoading(std::string_view error, Platform platform = kThisPlatform);

// The library of Apple's SDK that defines a C symbol, as -l names it. Empty if none is known.
std::string_view LibraryDefining(std::string_view symbol);

}  // namespace bridgefuzz

#endif  // PROJECT_ADVICE_H_
