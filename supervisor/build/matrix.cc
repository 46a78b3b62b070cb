#include "supervisor/build/matrix.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "supervisor/values.h"

namespace bridgefuzz {
namespace {

std::vector<std::string_view> EnginesFor(Mode mode, std::string_view wanted) {
  std::vector<std::string_view> names;
  for (const Engine& engine : Engines()) {
    const bool chosen = wanted.empty() ? names.empty() : wanted == "all" || wanted == engine.name;
    if (chosen && engine.Supports(mode)) names.push_back(engine.name);
  }
  return names;
}

std::string CheckedEngine(std::string_view name) {
  std::vector<std::string_view> choices = {"all"};
  for (const Engine& engine : Engines()) choices.push_back(engine.name);
  return ParseChoice(name, "engine", choices);
}

}  // namespace

std::string Variant::Tree() const {
  return Variant{FindEngine(engine)->build_name, sanitizer}.Preset();
}

std::string Variant::Preset() const {
  return fmt::format("{}-{}", sanitizer == "none" ? "release" : sanitizer, engine);
}

Case Configuration::Pin(Case input) const {
  input.modes = {mode};
  input.engine = variant.engine;
  input.sanitizer = variant.sanitizer == "coverage" ? "" : variant.sanitizer;
  return input;
}

std::optional<Configuration> ConfigurationOf(const Cell& cell) {
  const std::optional<Mode> mode = ParseMode(cell.mode);
  const Engine* engine = FindEngine(cell.engine);
  if (!mode || engine == nullptr || !engine->Supports(*mode) ||
      std::ranges::count(kSanitizerNames, cell.sanitizer) == 0) {
    return std::nullopt;
  }
  return Configuration{*mode, {cell.engine, cell.sanitizer}};
}

std::vector<Configuration> Select(const Options& options, const Defaults& defaults) {
  const bool named = !options.engine.empty();
  const std::string wanted = named ? CheckedEngine(options.engine) : defaults.engine;
  const bool exact_modes = !options.modes.empty() && options.modes.size() < kAllModes.size();
  const InputError impossible(fmt::format(
      "resurrecting mode needs WeakCallbackType::kFinalizer, which V8 {} lacks; use --engine 10, "
      "or --mode rooted or canary",
      wanted));

  std::vector<Configuration> configurations;
  for (const auto& sanitizer :
       options.sanitizers.empty() ? defaults.sanitizers : options.sanitizers) {
    for (const Mode mode : options.modes.empty() ? defaults.modes : options.modes) {
      std::vector<std::string_view> engines = EnginesFor(mode, wanted);
      if (engines.empty() && !named) engines = EnginesFor(mode, "");
      if (engines.empty() && exact_modes) throw InputError(impossible);
      for (const std::string_view engine : engines) {
        configurations.push_back({mode, {std::string(engine), sanitizer}});
      }
    }
  }
  if (configurations.empty()) throw InputError(impossible);
  return configurations;
}

Defaults Everything() { return {.sanitizers = {"asan", "tsan"}, .engine = "all"}; }

std::vector<Variant> VariantsOf(const std::vector<Configuration>& configurations) {
  std::vector<Variant> variants;
  for (const Configuration& configuration : configurations)
    AddOnce(variants, configuration.variant);
  return variants;
}

}  // namespace bridgefuzz
