#include "bridges/builtin/sites.h"

#include <map>
#include <string>
#include <utility>

#include "fuzzers/scheduling/stacks.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

const Site& SiteAt(void* address) {
  static auto* const known = new std::map<void*, Site>;
  const auto [entry, is_new] = known->try_emplace(address);
  if (is_new) std::tie(entry->second.function, entry->second.location) = DescribeCaller(address);
  return entry->second;
}

}  // namespace

Site SiteAmong(std::span<void* const> addresses) {
  Site found;
  if (LoadProject().sources.empty()) return found;
  bool copies_block = false;
  for (void* address : addresses) {
    if (!IsProjectCode(address)) continue;
    const Site& site = SiteAt(address);
    if (site.location.find("project/hooks/") != std::string::npos) continue;
    if (site.function.find("_helper_block_") != std::string::npos) {
      copies_block = true;
      continue;
    }
    found = site;
    // What a block retains was chosen where it was written, and not by the setter that copies it.
    if (!copies_block || site.function.find(" set") == std::string::npos) break;
  }
  found.by_block = copies_block;
  return found;
}

}  // namespace bridgefuzz
