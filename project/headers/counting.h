#ifndef PROJECT_HEADERS_COUNTING_H_
#define PROJECT_HEADERS_COUNTING_H_

#include <string>
#include <vector>

namespace bridgefuzz::headers {

// A sign that a source which compiles without ARC was written for it.
struct SignOfArc {
  // Whether the code is wrong without ARC. Otherwise it may be right, or may only leak.
  bool is_proof = false;
  std::string location = {};  // FILE:LINE. Empty if there is no sign.
  std::string reason = {};
};

// The strongest. There is none in a source that retains or releases anything by hand. `command` is
// the compiler and its flags, without ARC.
SignOfArc FindSignOfArc(const std::vector<std::string>& command, const std::string& source);

}  // namespace bridgefuzz::headers

#endif  // PROJECT_HEADERS_COUNTING_H_
