#ifndef SUPERVISOR_GIT_H_
#define SUPERVISOR_GIT_H_

// What git knows of a folder.

#include <filesystem>
#include <string>

namespace bridgefuzz {

struct Revision {
  std::string commit = "unknown";
  bool modified = false;  // A tracked file differs from the commit.
};

// The nearest folder at or above `folder` that is the root of a repository. If there is none, it
// is `folder` itself, which must be absolute.
std::filesystem::path RepositoryRoot(const std::filesystem::path& folder);

// The functions below take such a root, and give their defaults if git cannot answer.
Revision RevisionOf(const std::filesystem::path& root);
bool IsTracked(const std::filesystem::path& root, const std::filesystem::path& file);

// The URL of the remote that the branch follows, or else of `origin`, without any credentials.
std::string RemoteOf(const std::filesystem::path& root);
// Whether a remote had HEAD when it was last fetched.
bool IsPushed(const std::filesystem::path& root);

// Whether the URL or path leads to another machine.
bool IsNetworkUrl(const std::string& url);
// An HTTP URL's user name may be a token, so it goes with the password.
std::string WithoutCredentials(const std::string& url);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_GIT_H_
