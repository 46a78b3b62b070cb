#include "supervisor/git.h"

#include <optional>
#include <vector>

#include "base/process.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr double kGitSeconds = 60;

std::optional<std::string> AskGit(const fs::path& root, std::vector<std::string> arguments) {
  if (!fs::exists(root / ".git") || FindProgram("git").empty()) return std::nullopt;
  arguments.insert(arguments.begin(),
                   {"git", "--no-optional-locks", "--literal-pathspecs", "-C", root});
  const Completed completed = RunLogged({arguments}, kGitSeconds);
  if (completed.status != 0) return std::nullopt;
  return std::string(Trim(completed.log));
}

}  // namespace

fs::path RepositoryRoot(const fs::path& folder) {
  for (fs::path root = folder; root.has_relative_path(); root = root.parent_path()) {
    if (fs::exists(root / ".git")) return root;
  }
  return folder;
}

Revision RevisionOf(const fs::path& root) {
  const std::optional<std::string> head = AskGit(root, {"rev-parse", "HEAD"});
  if (!head) return {};
  return {*head, AskGit(root, {"status", "--porcelain", "--untracked-files=no"}) != ""};
}

bool IsTracked(const fs::path& root, const fs::path& file) {
  return AskGit(root, {"ls-files", "--error-unmatch", "--", file}).has_value();
}

std::string RemoteOf(const fs::path& root) {
  return WithoutCredentials(AskGit(root, {"ls-remote", "--get-url"}).value_or(""));
}

bool IsPushed(const fs::path& root) {
  return AskGit(root, {"rev-list", "-1", "HEAD", "--not", "--remotes"}) == "";
}

// As git has it: a colon before any slash means a scheme or a host.
bool IsNetworkUrl(const std::string& url) {
  return url.find(':') < url.find('/') && !url.starts_with("file:");
}

std::string WithoutCredentials(const std::string& url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) return url;
  const size_t host = url.find("//") + 2;
  const size_t at = url.rfind('@', url.find('/', host));
  return at == std::string::npos ? url : url.substr(0, host) + url.substr(at + 1);
}

}  // namespace bridgefuzz
