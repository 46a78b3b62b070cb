#ifndef SUPERVISOR_SESSION_SANITIZER_OPTIONS_H_
#define SUPERVISOR_SESSION_SANITIZER_OPTIONS_H_

// Options in ASAN_OPTIONS and its like override those that are built in. Many of them can switch a
// check off, hide a report, or change the stacks that IDs are made of.

#include <string_view>

namespace bridgefuzz {

// Throws InputError, which names each option of `text` that is not known to be harmless.
void CheckSanitizerOptions(std::string_view variable, std::string_view text);

// The same for each such variable of this process.
void CheckSanitizerEnvironment();

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_SANITIZER_OPTIONS_H_
