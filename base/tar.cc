#include "base/tar.h"

#include <fmt/format.h>

#include <cstdint>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

constexpr double kTarSeconds = 3600;

std::string FirstLineOf(const Completed& completed) {
  const std::string_view log = Trim(completed.log);
  return Printable(log.substr(0, log.find('\n')));
}

}  // namespace

// Paths are absolute throughout: GNU's tar takes a relative one with a colon for a remote file.
void PackFolder(const std::filesystem::path& folder, const std::filesystem::path& archive) {
  const ScratchFolder scratch;
  const std::filesystem::path packed = scratch.path() / "packed.tar.gz";
  // Apple's tar would add a `._` file for each one that has extended attributes.
  const Completed completed = RunLogged({.arguments = {"tar", "-czf", packed, "."},
                                         .environment = {{"COPYFILE_DISABLE", "1"}},
                                         .directory = folder},
                                        kTarSeconds);
  if (completed.status != 0) {
    throw HarnessError(fmt::format("cannot pack {}: {}", archive.string(), FirstLineOf(completed)));
  }
  WriteFile(std::filesystem::absolute(archive), ReadFile(packed, SIZE_MAX));
}

void UnpackFolder(const std::filesystem::path& archive, const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  if (!fs::is_regular_file(archive)) throw InputError("there is no file " + archive.string());
  const std::string file = fs::absolute(archive);
  // BSD's tar does not verify gzip's checksum.
  for (const Launch& step : {Launch{.arguments = {"gzip", "-t", "-f", file}},
                             Launch{.arguments = {"tar", "-xzf", file}, .directory = folder}}) {
    const Completed completed = RunLogged(step, kTarSeconds);
    if (completed.status == 0) continue;
    throw InputError(fmt::format("{} is damaged, or is no .tar.gz archive ({})", archive.string(),
                                 FirstLineOf(completed)));
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && (entry.is_regular_file() || entry.is_directory())) continue;
    throw InputError(fmt::format("{} holds {}, which is neither a plain file nor a folder",
                                 archive.string(), Shorten(entry.path(), folder).string()));
  }
}

}  // namespace bridgefuzz
