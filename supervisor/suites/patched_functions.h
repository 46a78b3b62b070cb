#ifndef SUPERVISOR_SUITES_PATCHED_FUNCTIONS_H_
#define SUPERVISOR_SUITES_PATCHED_FUNCTIONS_H_

#include <string_view>

namespace bridgefuzz {

// Whether that line of a patched C++ file is in a function that the original does not have, to the
// letter. A lambda is a part of the function around it. It reads the style of runtime/.
bool IsInPatchedFunction(std::string_view original, std::string_view patched, int line);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_PATCHED_FUNCTIONS_H_
