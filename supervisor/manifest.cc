#include "supervisor/manifest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/files.h"

namespace bridgefuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Revision, commit, modified)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, revision, remote, sanitizers, engines)

constexpr char kManifestFile[] = "prebuilt/manifest.json";

std::string Manifest::Describe() const {
  return fmt::format("V8 {} under {}", fmt::join(engines, " and "), fmt::join(sanitizers, " and "));
}

void WriteManifest(const Manifest& manifest, const std::filesystem::path& archive_root) {
  WriteFile(archive_root / kManifestFile, nlohmann::json(manifest).dump(2) + "\n");
}

Manifest ReadManifest(const std::filesystem::path& archive_root) {
  try {
    return nlohmann::json::parse(ReadFile(archive_root / kManifestFile));
  } catch (const std::exception& error) {
    throw HarnessError(fmt::format("this archive is damaged; unpack it again: {}", error.what()));
  }
}

}  // namespace bridgefuzz
