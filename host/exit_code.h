#ifndef HOST_EXIT_CODE_H_
#define HOST_EXIT_CODE_H_

#include <cstdint>
#include <cstdio>
#include <string_view>

namespace bridgefuzz {

enum class HostExit : uint8_t { kClean = 0, kFailed = 1, kBadInput = 2, kIncomplete = 3 };

// Says why the host ends with `code`.
inline HostExit Refuse(HostExit code, std::string_view reason) {
  std::fprintf(stderr, "%.*s\n", static_cast<int>(reason.size()), reason.data());
  return code;
}

}  // namespace bridgefuzz

#endif  // HOST_EXIT_CODE_H_
