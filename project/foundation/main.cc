// Usage: describe_foundation OUTPUT SUPPLEMENT COMPILER FLAG...
// Reads this platform's Foundation, and writes the definitions that the runtime's
// foundation_description.h declares. OUTPUT.d lists the headers, for the build system.

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <exception>
#include <fstream>
#include <regex>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "project/foundation/source.h"
#include "project/foundation/supplement.h"
#include "project/headers/cursors.h"
#include "project/headers/declarations.h"
#include "project/headers/unit.h"

namespace bridgefuzz::foundation {
namespace {

bool IsOfFoundation(CXFile file) {
  const std::string path = headers::Text(clang_getFileName(file));
  const std::string folder = path.substr(0, path.rfind('/'));
  return folder.ends_with("/Foundation") ||
         folder.find("/Foundation.framework/") != std::string::npos ||
         path.ends_with("/objc/NSObject.h") || path.ends_with("/objc/NSObjCRuntime.h");
}

api::Api ReadFoundation(std::vector<std::string> command) {
  std::erase(command, "");
  command.insert(command.end(), {"-x", "objective-c"});
  const auto unit = headers::Unit::OfText(command, "#import <Foundation/Foundation.h>\n");
  const std::vector<headers::Unit::Error> errors = unit.Errors();
  if (!errors.empty()) throw std::runtime_error(errors.front().message);
  api::Api api = {.inputs = unit.IncludedFiles()};
  headers::ReadDeclarations(unit.get(), IsOfFoundation, /*uses_arc=*/false, api);
  return api;
}

// Scripts do not manage memory by hand, and GNUstep's own names would not be there on macOS.
void LeaveOutUnfitNames(api::Api& api) {
  static const std::regex kOwn("^(_|GS|ET_|RunLoopEvent|autorelease_|thread_vars|array_list)");
  static const std::regex kManual(
      "^NS(Create|Copy|Free|Allocate|Deallocate|Recycle)|Zone|RefCount");
  const auto is_own = [](const auto& row) { return std::regex_search(row.name, kOwn); };
  std::erase_if(api.functions, [&](const api::Function& function) {
    return is_own(function) || std::regex_search(function.name, kManual);
  });
  std::erase_if(api.constants, is_own);
  std::erase_if(api.structs, is_own);
  std::erase_if(api.protocols, is_own);
  for (api::Enum& enumeration : api.enums) std::erase_if(enumeration.enumerators, is_own);
}

void Describe(std::span<const std::string> arguments) {
  const std::string& output = arguments[0];
  api::Api api = ReadFoundation({arguments.begin() + 2, arguments.end()});
  const bool is_gnustep = std::ranges::any_of(api.inputs, [](const std::string& header) {
    return header.find("/GNUstepBase/") != std::string::npos;
  });
  if (std::ifstream supplement(arguments[1]); is_gnustep) Supplement(api, supplement);
  LeaveOutUnfitNames(api);
  fmt::output_file(output).print("{}", SourceOf(api));

  const auto escaped = [](const std::string& path) {
    return std::regex_replace(std::regex_replace(path, std::regex("[ #]"), "\\$&"),
                              std::regex("\\$"), "$$$$");
  };
  auto rule = fmt::output_file(output + ".d");
  rule.print("{}:", escaped(output));
  for (const std::string& header : api.inputs) rule.print(" {}", escaped(header));
  rule.print("\n");
}

}  // namespace
}  // namespace bridgefuzz::foundation

int main(int count, char** values) try {
  if (count < 4) throw std::invalid_argument("expected OUTPUT SUPPLEMENT COMPILER FLAG...");
  bridgefuzz::foundation::Describe(std::vector<std::string>(values + 1, values + count));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "describe_foundation: {}\n", error.what());
  return 1;
}
