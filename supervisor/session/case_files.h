#ifndef SUPERVISOR_SESSION_CASE_FILES_H_
#define SUPERVISOR_SESSION_CASE_FILES_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fuzzers/case/case.h"
#include "supervisor/build/matrix.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Where a case was found, which a saved case has in a comment.
struct Provenance {
  std::string platform;
  std::string commit;
  std::string engine_version;
};

struct CaseFile {
  std::filesystem::path path;
  Case parsed;
  std::optional<Provenance> provenance = {};
  std::vector<std::string> remarks = {};  // Its other whole-line comments.
};

// The files that `operands` name, and those with the extension in the folders that they name.
// Throws InputError if an operand gives none.
std::vector<std::filesystem::path> ExpandFolders(const std::vector<std::string>& operands,
                                                 std::string_view extension);

// Throws InputError with the line and column of a mistake.
CaseFile LoadCase(const std::filesystem::path& path);
std::vector<CaseFile> LoadCases(const std::vector<std::filesystem::path>& paths);

// The cases of a folder that ran before a finding's own, in order. None for an empty path.
std::vector<Case> LoadEarlierCases(const std::filesystem::path& folder);

// Whether any of the case's modes is among those that --mode and --engine leave.
bool AppliesTo(const Case& input, const Options& options);

// Whether the case's `bridge`, `mode` and `engine` lines let it run there. No outside bridge runs a
// project's lines.
bool Allows(const Case& input, const Configuration& configuration);

// A case that names no bridge asserts what the built-in one does. This is the rest of it.
Case WithoutForeignAssertions(Case input, const Configuration& configuration);

// The case's own bridge, modes, engine and sanitizer, unless flags override them.
std::vector<Configuration> ConfigurationsFor(const CaseFile& file, Session& session);

Provenance CurrentProvenance(const Environment& environment, const std::string& engine);

// The text of a case, with comments that say how it failed and where.
std::string PrintSavedCase(Case saved, const Failure& failure, const Provenance& provenance);

// Warns of each way in which this run differs from the one that found the case.
void WarnOfDifferences(const CaseFile& file, const std::string& engine, Session& session);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_CASE_FILES_H_
