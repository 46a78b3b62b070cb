#include "supervisor/project_file.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/files.h"
#include "supervisor/build/header_reader.h"

namespace bridgefuzz {
namespace {

Project current_project;

}  // namespace

std::filesystem::path FindProjectFile(const std::filesystem::path& config) {
  namespace fs = std::filesystem;
  fs::path file = config.empty() || fs::is_directory(config) ? config / kProjectFileName : config;
  return config.empty() && !fs::exists(fs::symlink_status(file)) ? fs::path() : file;
}

void OpenProject(const std::filesystem::path& config) {
  namespace fs = std::filesystem;
  const fs::path file = FindProjectFile(config);
  if (file.empty()) return;
  try {
    std::string text = ReadFile(file, kMaxProjectBytes);
    const fs::path absolute = fs::absolute(file);
    current_project = ParseProject(
        std::move(text), fs::canonical(absolute.parent_path()) / absolute.filename(), ReadApi);
  } catch (const ProjectError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
  SetCatalog(current_project.catalog);
}

const Project& CurrentProject() { return current_project; }

}  // namespace bridgefuzz
