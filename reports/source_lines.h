#ifndef REPORTS_SOURCE_LINES_H_
#define REPORTS_SOURCE_LINES_H_

#include <filesystem>
#include <span>
#include <vector>

#include "reports/report.h"

namespace bridgefuzz {

// The files that are the user's.
struct OwnFiles {
  std::filesystem::path root;      // Of the repository. Files outside it do not count.
  std::filesystem::path left_out;  // A folder in it that holds bridgefuzz, if any.
  std::span<const std::filesystem::path> sources = {};  // A title may give just their names.
};

// The first few lines of those files that a finding names: in its title, its log, its stacks and
// its suspects.
std::vector<SourceLine> FindSourceLines(const Finding& finding, const OwnFiles& own);

}  // namespace bridgefuzz

#endif  // REPORTS_SOURCE_LINES_H_
