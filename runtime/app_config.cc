#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bridge.h"
#include "runtime/lifetime/settings.h"

namespace bridge {
namespace {

using Json = nlohmann::json;
using Problem = std::optional<std::string>;

template <typename Choice, size_t kCount>
Problem ReadChoice(const std::string& key, const Json& value,
                   const std::array<std::string_view, kCount>& names, Choice& choice) {
  const auto* found =
      value.is_string() ? std::ranges::find(names, value.get<std::string>()) : names.end();
  if (found == names.end()) {
    return fmt::format("{} is {}, but must be one of {}", key, value.dump(),
                       fmt::join(names, ", "));
  }
  choice = static_cast<Choice>(found - names.begin());
  return std::nullopt;
}

Problem ReadSetting(const std::string& key, const Json& value, WrapperLifetime& lifetime) {
  if (key == "mode") return ReadChoice("wrapperLifetime.mode", value, kModeNames, lifetime.mode);
  if (key == "scope")
    return ReadChoice("wrapperLifetime.scope", value, kScopeNames, lifetime.scope);
  if (key != "warnings") {
    return fmt::format("wrapperLifetime has no key '{}', only mode, scope and warnings", key);
  }
  if (!value.is_boolean()) return "wrapperLifetime.warnings must be true or false";
  lifetime.warnings = value.get<bool>();
  return std::nullopt;
}

Problem ReadPackage(std::istream& file, RuntimeOptions& options) {
  Json package;
  try {
    package = Json::parse(file);
  } catch (const std::exception& error) {
    return error.what();
  }
  if (package.contains("surface")) {
    constexpr auto kSurfaces = std::to_array<std::string_view>({"methods", "nativescript"});
    if (Problem problem = ReadChoice("surface", package["surface"], kSurfaces, options.surface))
      return problem;
  }
  if (!package.contains("wrapperLifetime")) return std::nullopt;
  const Json& settings = package["wrapperLifetime"];
  if (!settings.is_object()) return "wrapperLifetime must be an object";
  for (const auto& [key, value] : settings.items()) {
    if (Problem problem = ReadSetting(key, value, options.lifetime)) return problem;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> ReadAppConfig(const std::filesystem::path& script,
                                         RuntimeOptions& options) {
  const std::filesystem::path path = script.parent_path() / "package.json";
  if (std::error_code error; !std::filesystem::exists(path, error)) return std::nullopt;
  std::ifstream file(path);
  RuntimeOptions read = options;
  if (const Problem problem = file ? ReadPackage(file, read) : "it cannot be read")
    return path.string() + ": " + *problem;
  options = std::move(read);
  return std::nullopt;
}

std::optional<std::string> ReadAppConfig(const std::filesystem::path& script,
                                         WrapperLifetime& lifetime) {
  RuntimeOptions options = {.lifetime = lifetime};
  const Problem problem = ReadAppConfig(script, options);
  lifetime = options.lifetime;
  return problem;
}

}  // namespace bridge
