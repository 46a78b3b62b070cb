#ifndef SUPERVISOR_BUILD_HEADER_MAP_H_
#define SUPERVISOR_BUILD_HEADER_MAP_H_

// Finds a project's headers as Xcode does: by name, whatever their folder, and as the headers of a
// framework. A header map is a file that clang takes in place of a folder to search.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "project/project.h"

namespace bridgefuzz {

struct Include {
  std::string name;  // "Bolts/BFTask.h"
  bool is_quoted = false;
};

// Of every #import and #include, whatever conditions it is under.
std::vector<Include> IncludesIn(std::string_view text);

using HeaderMap = std::map<std::string, std::filesystem::path>;

// The includes that name a header of the project, but not by a path that the compiler would try.
struct HeaderMaps {
  HeaderMap quoted;
  // For where the system has no such header, as one of its own may have the same file name.
  HeaderMap last_resort;
};
HeaderMaps MapHeaders(const Project& project);

// In clang's binary format.
std::string PrintHeaderMap(const HeaderMap& map);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_HEADER_MAP_H_
