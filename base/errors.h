#ifndef BASE_ERRORS_H_
#define BASE_ERRORS_H_

#include <stdexcept>

namespace bridgefuzz {

// The user asked for something impossible, or gave a bad file: exit code 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The harness could not do its job: exit code 3, as for any other exception.
struct HarnessError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace bridgefuzz

#endif  // BASE_ERRORS_H_
