#ifndef SUPERVISOR_BUILD_HEADER_READER_H_
#define SUPERVISOR_BUILD_HEADER_READER_H_

// Runs read_headers, which is built, and libclang installed, when it is first needed.

#include "project/project.h"

namespace bridgefuzz {

// The command line's ApiSource. It reads the headers again only if a flag, or a file that they
// include, has changed. Throws ProjectError if none of them compiles.
api::Api ReadApi(const Project& project);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_HEADER_READER_H_
