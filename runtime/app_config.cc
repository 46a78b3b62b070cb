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
    return fmt::format("wrapperLifetime.{} is {}, but must be one of {}", key, value.dump(),
                       fmt::join(names, ", "));
  }
  choice = static_cast<Choice>(found - names.begin());
  return std::nullopt;
}

Problem ReadSetting(const std::string& key, const Json& value, WrapperLifetime& lifetime) {
  if (key == "mode") return ReadChoice(key, value, kModeNames, lifetime.mode);
  if (key == "scope") return ReadChoice(key, value, kScopeNames, lifetime.scope);
  if (key != "warnings") {
    return fmt::format("wrapperLifetime has no key '{}', only mode, scope and warnings", key);
  }
  if (!value.is_boolean()) return "wrapperLifetime.warnings must be true or false";
  lifetime.warnings = value.get<bool>();
  return std::nullopt;
}

Problem ReadPackage(std::istream& file, WrapperLifetime& lifetime) {
  Json package;
  try {
    package = Json::parse(file);
  } catch (const std::exception& error) {
    return error.what();
  }
  if (!package.contains("wrapperLifetime")) return std::nullopt;
  const Json& settings = package["wrapperLifetime"];
  if (!settings.is_object()) return "wrapperLifetime must be an object";
  WrapperLifetime read = lifetime;
  for (const auto& [key, value] : settings.items()) {
    if (Problem problem = ReadSetting(key, value, read)) return problem;
  }
  lifetime = read;
  return std::nullopt;
}

}  // namespace

std::optional<std::string> ReadAppConfig(const std::filesystem::path& script,
                                         WrapperLifetime& lifetime) {
  const std::filesystem::path path = script.parent_path() / "package.json";
  if (std::error_code error; !std::filesystem::exists(path, error)) return std::nullopt;
  std::ifstream file(path);
  const Problem problem = file ? ReadPackage(file, lifetime) : "it cannot be read";
  return problem ? Problem(path.string() + ": " + *problem) : std::nullopt;
}

}  // namespace bridge
