#include "fuzzers/executor/leak_blame.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <tuple>

namespace bridgefuzz {
namespace {

std::string_view FileOf(const Site& site) {
  return std::string_view(site.location).substr(0, site.location.find(':'));
}

}  // namespace

void LeakBlame::Note(const TracedEvent& entry, int line) {
  const auto* call = std::get_if<NativeCall>(&entry.event.what);
  if (call == nullptr) return;
  std::vector<Retain>& retains = retains_[call->name];
  if (call->kind == LedgerEntry::Kind::kRetained) retains.push_back({entry.site, line});
  if (call->kind != LedgerEntry::Kind::kReleased || retains.empty()) return;

  const auto likeness = [&](const Retain& retain) {
    const bool same_line = retain.line == line;
    const bool same_function = retain.site.function == entry.site.function;
    return std::tuple(retain.site.by_block == entry.site.by_block,
                      same_line && retain.site.location == entry.site.location,
                      same_line && same_function, same_line, same_function,
                      FileOf(retain.site) == FileOf(entry.site));
  };
  const auto likeliest = std::ranges::max_element(retains | std::views::reverse, {}, likeness);
  // It may be for a retain that came before the object had a name, or for the one that made it.
  const auto [same_way, same_place, same_call, same_line, same_function, same_file] =
      likeness(*likeliest);
  if (same_way && (same_line || same_function || same_file)) {
    retains.erase(std::next(likeliest).base());
  } else if (same_way && !entry.site.function.empty()) {
    likeliest->may_be_balanced = true;
  }
}

std::optional<Site> LeakBlame::Unbalanced(NameId name) const {
  const auto found = retains_.find(name);
  if (found == retains_.end()) return std::nullopt;
  for (const bool doubtful : {false, true}) {
    for (const Retain& retain : found->second) {
      if (!retain.site.function.empty() && retain.may_be_balanced == doubtful) return retain.site;
    }
  }
  return std::nullopt;
}

}  // namespace bridgefuzz
