#ifndef SUPERVISOR_WORKSPACE_H_
#define SUPERVISOR_WORKSPACE_H_

// Where things are, in a checkout or in an archive made by `package`.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "reports/report.h"
#include "supervisor/manifest.h"

namespace bridgefuzz {

const std::filesystem::path& Root();
bool IsArchive();
// Null in a checkout. Throws HarnessError.
const Manifest* OwnManifest();
Revision OwnRevision();
// What --version prints.
std::string DescribeVersion();
// Throws InputError in an archive.
void RequireCheckout(std::string_view purpose);

// The launcher, as the user typed it.
std::string Launcher();

// out/ beside the project file, or in the checkout, or for an archive in the working directory.
std::filesystem::path OutFolder();
// The same before the project is open. `project_file` is empty if there is none.
std::filesystem::path OutFolderOf(const std::filesystem::path& project_file);

// The prefix of the pinned toolchain. An archive installs it if need be, or throws HarnessError.
const std::filesystem::path& Toolchain();
// One of its programs. An archive has its own symboliser.
std::filesystem::path Tool(std::string_view name);

// Puts the debug information of a newly linked file where the symboliser looks for it, while its
// object files are still there. Throws HarnessError.
void GatherDebugInfo(const std::filesystem::path& binary);

// Installs jasmine-core if need be.
std::filesystem::path Jasmine();

// The project's, or else ours.
std::filesystem::path RegressionFolder();
// The seeds and regressions, the project's among them.
std::vector<std::filesystem::path> CommittedCases();

// Throws InputError if `folder` is among those, to which a run never writes.
void RefuseCommittedFolder(const std::filesystem::path& folder, std::string_view flag);

// "Linux" or "macOS".
std::string OperatingSystem();

// Without the engines, whose versions come from workers.
Environment CurrentEnvironment();

}  // namespace bridgefuzz

#endif  // SUPERVISOR_WORKSPACE_H_
