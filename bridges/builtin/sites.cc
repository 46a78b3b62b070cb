#include "bridges/builtin/sites.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "fuzzers/scheduling/stacks.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

bool IsBlockHelper(const Site& site) {
  return site.function.find("_helper_block_") != std::string::npos &&
         site.location.find("project/hooks/") == std::string::npos;
}

bool IsInSource(const Site& site) {
  return std::ranges::any_of(LoadProject().sources, [&site](const std::filesystem::path& source) {
    return site.location.starts_with(source.native() + ":");
  });
}

// A project's library also holds the hooks, and templates of the C++ library that either uses.
std::optional<Site> FindSite(void* address) {
  if (!IsProjectCode(address)) return std::nullopt;
  for (auto& [function, location] : DescribeCaller(address)) {
    Site site = {std::move(function), std::move(location)};
    if (IsBlockHelper(site) || IsInSource(site)) return site;
  }
  return std::nullopt;
}

const std::optional<Site>& SiteAt(void* address) {
  static auto* const known = new std::map<void*, std::optional<Site>>;
  const auto [entry, is_new] = known->try_emplace(address);
  if (is_new) entry->second = FindSite(address);
  return entry->second;
}

}  // namespace

Site SiteAmong(std::span<void* const> addresses) {
  Site found;
  if (LoadProject().sources.empty()) return found;
  bool copies_block = false;
  for (void* address : addresses) {
    const std::optional<Site>& site = SiteAt(address);
    if (!site) continue;
    if (IsBlockHelper(*site)) {
      copies_block = true;
      continue;
    }
    found = *site;
    // What a block retains was chosen where it was written, and not by the setter that copies it.
    if (!copies_block || found.function.find(" set") == std::string::npos) break;
  }
  found.by_block = copies_block;
  return found;
}

}  // namespace bridgefuzz
