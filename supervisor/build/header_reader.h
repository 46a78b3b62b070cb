#ifndef SUPERVISOR_BUILD_HEADER_READER_H_
#define SUPERVISOR_BUILD_HEADER_READER_H_

// Runs read_headers, which is built, and libclang installed, when it is first needed.

#include <filesystem>

#include "project/headers/counting.h"
#include "project/project.h"

namespace bridgefuzz {

// The command line's ApiSource. It reads the headers again only if a flag, or a file that they
// include, has changed. Throws ProjectError if none of them compiles.
api::Api ReadApi(const Project& project);

// The build tree with whose flags headers are read. It has no sanitizer.
std::filesystem::path ReaderTree();

// Looks for signs that a source which compiles without ARC was written for it.
headers::SignOfArc ReadSignOfArc(const Project& project, const std::filesystem::path& source);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_HEADER_READER_H_
