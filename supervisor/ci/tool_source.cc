#include "supervisor/ci/tool_source.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/git.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;
using Kind = ToolSource::Kind;

constexpr std::string_view kFileScheme = "file://";

// `package` puts the system in the name, unless it is told another name.
std::string SystemOfArchive(const std::string& place) {
  const std::string name = Lowercase(fs::path(place).filename().string());
  if (name.find("linux") != std::string::npos) return "Linux";
  return name.find("macos") != std::string::npos ? "macOS" : OperatingSystem();
}

bool NamesArchive(const std::string& place) {
  const std::string_view path = std::string_view(place).substr(0, place.find('?'));
  return path.ends_with(".tar.gz") || path.ends_with(".tgz");
}

ToolSource NetworkSource(const std::string& url) {
  if (WithoutCredentials(url) != url) {
    throw InputError("--source: the URL has a user name or password, which a workflow would show");
  }
  const bool http = url.starts_with("http://") || url.starts_with("https://");
  if (NamesArchive(url)) {
    if (!http) throw InputError("--source: an archive's URL must begin with https:// or http://");
    return {.kind = Kind::kArchiveUrl, .place = url, .system = SystemOfArchive(url)};
  }
  ToolSource source{.place = url};
  if (!http) source.warnings.push_back(fmt::format("the runner may need a key to fetch {}", url));
  return source;
}

ToolSource LocalSource(const std::string& given, const fs::path& repository) {
  std::error_code error;
  const fs::path path = fs::canonical(
      given.starts_with(kFileScheme) ? given.substr(kFileScheme.size()) : given, error);
  if (error) throw InputError(fmt::format("--source: cannot read {}: {}", given, error.message()));

  ToolSource source{.place = path};
  if (!fs::is_directory(path)) {
    if (!NamesArchive(path)) throw InputError("--source: " + given + " is not a .tar.gz file");
    source = {Kind::kArchiveFile, Shorten(path, repository), {}, SystemOfArchive(path)};
  } else if (fs::is_directory(path / "prebuilt")) {
    source = {Kind::kUnpackedArchive, Shorten(path, repository), {}, OperatingSystem()};
  } else if (!fs::exists(path / ".git") && !fs::exists(path / "HEAD")) {
    throw InputError(
        fmt::format("{} is neither a git repository nor an unpacked archive; give --source a git "
                    "URL, or an archive that `package` made",
                    given));
  }
  if (source.place.starts_with('/')) {
    source.warnings.push_back(
        fmt::format("only a runner on this machine can read {}; for others, give --source a URL, "
                    "or an archive in the repository",
                    source.place));
  }
  return source;
}

ToolSource SourceAt(const std::string& place, const fs::path& repository) {
  return IsNetworkUrl(place) ? NetworkSource(place) : LocalSource(place, repository);
}

ToolSource OwnSource(const fs::path& repository) {
  std::string place = IsArchive() ? OwnManifest()->remote : RemoteOf(Root());
  const bool unpushed = !IsArchive() && !place.empty() && !IsPushed(Root());
  // A remote on this machine is of no more use to a runner than the checkout is.
  if (!IsNetworkUrl(place)) place = Root();
  ToolSource source = SourceAt(place, repository);
  if (unpushed && IsNetworkUrl(place)) {
    source.warnings.push_back(
        fmt::format("no remote has the commit {:.12} of bridgefuzz yet; push it to {}",
                    OwnRevision().commit, place));
  }
  return source;
}

}  // namespace

ToolSource ChooseToolSource(const std::string& given, const fs::path& repository) {
  const size_t hash = fs::exists(given) ? std::string::npos : given.rfind('#');
  ToolSource source =
      given.empty() ? OwnSource(repository) : SourceAt(given.substr(0, hash), repository);
  if (hash != std::string::npos) source.commit = given.substr(hash + 1);
  if (source.kind != Kind::kGit) {
    if (!source.commit.empty()) throw InputError("--source: an archive takes no #COMMIT");
    return source;
  }
  if (!source.commit.empty()) return source;

  const Revision revision = OwnRevision();
  if (revision.commit == Revision().commit) {
    throw InputError("the commit of this bridgefuzz is unknown; give --source URL#COMMIT");
  }
  source.commit = revision.commit;
  if (revision.modified) {
    source.warnings.push_back(
        fmt::format("this bridgefuzz has changes that the commit {:.12} lacks", revision.commit));
  }
  return source;
}

}  // namespace bridgefuzz
