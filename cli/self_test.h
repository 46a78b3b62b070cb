#ifndef CLI_SELF_TEST_H_
#define CLI_SELF_TEST_H_

#include <vector>

#include "cli/matrix.h"
#include "cli/session.h"

namespace bridgefuzz {

// Proves that the pipeline can fail, with the very binaries that fuzz and replay. Each sanitizer
// must report its deliberate defects, each configuration must catch a false `expect`, and libFuzzer
// must be using the custom mutator and seeing coverage. Whatever is missed is an error.
void RunSelfTests(Session& session, const std::vector<Configuration>& configurations, bool verbose);

}  // namespace bridgefuzz

#endif  // CLI_SELF_TEST_H_
