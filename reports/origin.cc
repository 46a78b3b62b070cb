#include "reports/origin.h"

#include <fmt/format.h>

namespace bridgefuzz {

std::string DescribeProject(const Environment& environment) {
  if (environment.project_commit.empty()) return environment.project_file;
  return fmt::format("{} at commit {:.12}{}", environment.project_file, environment.project_commit,
                     environment.project_modified ? " (modified)" : "");
}

std::string DescribeHome(const Home& home) {
  return fmt::format("Commands run from {}, which was {}", home.role, home.path);
}

}  // namespace bridgefuzz
