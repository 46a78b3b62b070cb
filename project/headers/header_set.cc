#include "project/headers/header_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <span>

#include "project/headers/declarations.h"
#include "project/headers/unit.h"

namespace bridgefuzz::headers {
namespace {

using Headers = std::vector<std::string>;
using Diagnostics = std::map<std::string, std::string>;  // By header.

// A directive has no escapes, so as little of the path as possible goes into it.
std::string ImportsOf(const Headers& headers) {
  std::string text = "#import <Foundation/Foundation.h>\n";
  for (const std::string& header : headers) {
    const std::string path =
        std::filesystem::path(header).lexically_proximate(std::filesystem::current_path());
    text += path.find('"') == std::string::npos ? fmt::format("#import \"{}\"\n", path)
                                                : fmt::format("#import <{}>\n", header);
  }
  return text;
}

// An error counts against each header on the way to it, and against all if it is in none.
Diagnostics Blame(const Unit& unit, const Headers& headers) {
  Diagnostics blamed;
  for (const Unit::Error& error : unit.Errors()) {
    Headers culprits = headers;
    std::erase_if(culprits, [&](const std::string& header) {
      CXFile file = clang_getFile(unit.get(), header.c_str());
      return std::ranges::none_of(error.files,
                                  [&](CXFile other) { return clang_File_isEqual(file, other); });
    });
    for (const std::string& header : culprits.empty() ? headers : culprits)
      blamed[header] += error.message;
  }
  return blamed;
}

bool UsesArc(const std::vector<std::string>& command) {
  bool uses_arc = false;
  for (const std::string& flag : command)
    uses_arc = flag == "-fobjc-arc" || (uses_arc && flag != "-fno-objc-arc");
  return uses_arc;
}

// Reads those of `headers` that compile as one unit, and leaves the others. A header that fails may
// need a later one, so it goes to the back until no new order comes of that.
void ReadOneUnit(const std::vector<std::string>& command, Headers& headers,
                 Diagnostics& diagnostics, api::Api& api) {
  for (std::set<Headers> tried;;) {
    const Unit unit = Unit::OfText(command, ImportsOf(headers));
    std::ranges::copy(unit.IncludedFiles(), std::back_inserter(api.inputs));
    Diagnostics blamed = Blame(unit, headers);
    const auto compiles = [&](const std::string& header) { return !blamed.contains(header); };
    Headers next = headers;
    std::ranges::stable_partition(next, compiles);
    tried.insert(headers);
    const bool is_last = tried.contains(next) || tried.size() > headers.size();
    if (is_last) {
      const auto first_failure = std::ranges::find_if_not(headers, compiles);
      std::vector<CXFile> files;
      for (const std::string& header : std::span(headers.begin(), first_failure))
        files.push_back(clang_getFile(unit.get(), header.c_str()));
      const auto wanted = [&](CXFile file) {
        return std::ranges::any_of(files,
                                   [&](CXFile own) { return clang_File_isEqual(own, file); });
      };
      ReadDeclarations(unit.get(), wanted, UsesArc(command), api);
      headers.erase(headers.begin(), first_failure);
    }
    for (auto& [header, messages] : blamed) diagnostics[header] = std::move(messages);
    if (is_last) return;
    headers = std::move(next);
  }
}

// Gives what is wrong with those that it leaves.
Diagnostics ReadAs(const char* language, std::vector<std::string> command, Headers& headers,
                   api::Api& api) {
  command.insert(command.end(), {"-x", language});
  // A project has one list of flags for both languages.
  std::erase_if(command, [&](const std::string& flag) {
    return flag.starts_with("-std=") &&
           (flag.find("++") != std::string::npos) != std::string_view(language).ends_with("++");
  });
  Diagnostics diagnostics;
  for (size_t before = headers.size() + 1; !headers.empty() && headers.size() < before;) {
    before = headers.size();
    Diagnostics latest;
    ReadOneUnit(command, headers, latest, api);
    // The first were made with the most that a header may rely on.
    diagnostics.merge(latest);
  }
  return diagnostics;
}

}  // namespace

api::Api ReadHeaderSet(const std::vector<std::string>& command, const Headers& headers) {
  api::Api api;
  Headers left = headers;
  Diagnostics as_c = ReadAs("objective-c", command, left, api);
  Diagnostics as_cxx = ReadAs("objective-c++", command, left, api);
  for (const std::string& header : headers) {
    if (std::ranges::count(left, header) == 0) continue;
    // The language with fewer errors is likely the header's own.
    const auto errors = [](const std::string& text) {
      return text.empty() ? PTRDIFF_MAX : std::ranges::count(text, '\n');
    };
    api.failures.push_back({header, std::ranges::min(as_c[header], as_cxx[header], {}, errors)});
  }
  std::ranges::sort(api.inputs);
  api.inputs.erase(std::ranges::unique(api.inputs).begin(), api.inputs.end());
  return api;
}

}  // namespace bridgefuzz::headers
