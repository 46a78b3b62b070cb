#include "supervisor/build/header_map.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <set>

#include "base/files.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// Those beside its sources and headers, and in the folders that it searches.
std::set<fs::path> HeadersNear(const Project& project) {
  std::set<fs::path> folders(project.includes.begin(), project.includes.end());
  for (const auto* files : {&project.sources, &project.headers}) {
    for (const fs::path& file : *files) folders.insert(file.parent_path());
  }
  std::set<fs::path> headers;
  for (const fs::path& folder : folders) {
    std::error_code ignored;  // The compiler passes over such a folder too.
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      const fs::path extension = entry.path().extension();
      if ((extension == ".h" || extension == ".hpp") && entry.is_regular_file(ignored))
        headers.insert(entry.path());
    }
  }
  return headers;
}

// Of the headers with that file name, the one whose path ends most like `name`. Letter case counts
// only as a tiebreaker, as a Mac's file system ignores it.
fs::path BestMatch(const std::string& name, const std::multimap<std::string, fs::path>& headers) {
  const auto shared_ending = [&](const auto& header) {
    const std::string& path = header.second.native();
    return std::mismatch(name.rbegin(), name.rend(), path.rbegin(), path.rend()).first -
           name.rbegin();
  };
  const auto [begin, end] = headers.equal_range(Lowercase(fs::path(name).filename().string()));
  return begin == end ? fs::path()
                      : std::ranges::max_element(begin, end, {}, shared_ending)->second;
}

}  // namespace

std::vector<Include> IncludesIn(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<Include> includes;
  for (std::string_view line : Lines(text)) {
    line = Trim(line);
    const size_t open = line.find_first_of("<\"");
    if (!line.starts_with('#') || open == std::string_view::npos) continue;
    const std::string_view directive = Trim(line.substr(1, open - 1));
    const size_t close = line.find_first_of(">\"", open + 1);
    if ((directive == "import" || directive == "include") && close != std::string_view::npos)
      includes.push_back({std::string(line.substr(open + 1, close - open - 1)), line[open] == '"'});
  }
  return includes;
}

HeaderMaps MapHeaders(const Project& project) {
  std::set<fs::path> files = HeadersNear(project);
  std::multimap<std::string, fs::path> headers;
  for (const fs::path& header : files)
    headers.emplace(Lowercase(header.filename().string()), header);
  files.insert(project.sources.begin(), project.sources.end());

  HeaderMaps maps;
  for (const fs::path& file : files) {
    for (const Include& include : IncludesIn(ReadFile(file))) {
      const auto holds_it = [&](const fs::path& folder) {
        std::error_code ignored;
        return fs::exists(folder / include.name, ignored);
      };
      const fs::path header = BestMatch(include.name, headers);
      if (header.empty() || (include.is_quoted && holds_it(file.parent_path())) ||
          std::ranges::any_of(project.includes, holds_it)) {
        continue;
      }
      // "sys/time.h" is the system's, although the project has a Time.h.
      const bool is_sure = include.is_quoted && header.filename() == include.name;
      (is_sure ? maps.quoted : maps.last_resort).emplace(include.name, header);
    }
  }
  return maps;
}

std::string PrintHeaderMap(const HeaderMap& map) {
  // A bucket has three offsets into the strings: a key, and its path in two parts. Offset 0 marks
  // an empty one, at which a search ends.
  constexpr uint32_t kMagic = 0x686d6170;  // "hmap"
  constexpr uint32_t kVersion = 1;
  constexpr uint32_t kHeadWords = 6;
  const auto buckets = static_cast<uint32_t>(std::bit_ceil((map.size() * 2) + 1));
  std::vector<uint32_t> words(kHeadWords + (buckets * 3));
  std::string strings(1, '\0');
  const auto add = [&](const std::string& text) {
    const auto offset = static_cast<uint32_t>(strings.size());
    strings.append(text).push_back('\0');
    return offset;
  };
  uint32_t longest = 0;
  for (const auto& [name, path] : map) {
    uint32_t hash = 0;
    for (const char letter : Lowercase(name)) hash += letter * 13;
    const auto bucket = [&] { return &words[kHeadWords + ((hash % buckets) * 3)]; };
    while (*bucket() != 0) ++hash;
    std::ranges::copy(std::array{add(name), add(path.parent_path() / ""), add(path.filename())},
                      bucket());
    longest = std::max<uint32_t>(longest, path.native().size());
  }
  const auto size = static_cast<uint32_t>(words.size() * sizeof(uint32_t));
  std::ranges::copy(
      std::array{kMagic, kVersion, size, static_cast<uint32_t>(map.size()), buckets, longest},
      words.begin());
  return std::string(reinterpret_cast<const char*>(words.data()), size) + strings;
}

}  // namespace bridgefuzz
