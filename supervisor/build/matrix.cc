#include "supervisor/build/matrix.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.h"
#include "bridges/builtin/contracts.h"
#include "supervisor/values.h"

namespace bridgefuzz {
namespace {

// Of those that the archive holds, if there is one.
std::vector<std::string_view> EnginesFor(Mode mode, std::string_view wanted,
                                         const Manifest* archive) {
  std::vector<std::string_view> names;
  for (const Engine& engine : Engines()) {
    if (archive != nullptr && std::ranges::count(archive->engines, engine.name) == 0) continue;
    const bool chosen = wanted.empty() ? names.empty() : wanted == "all" || wanted == engine.name;
    if (chosen && engine.Supports(mode)) names.push_back(engine.name);
  }
  return names;
}

Defaults Within(const Manifest* archive, Defaults defaults) {
  if (archive == nullptr || defaults.of_case) return defaults;
  std::erase_if(defaults.sanitizers, [archive](const std::string& name) {
    return std::ranges::count(archive->sanitizers, name) == 0;
  });
  if (defaults.sanitizers.empty()) defaults.sanitizers = {archive->sanitizers.at(0)};
  if (defaults.modes == std::vector{kDefaultMode} && defaults.engine.empty() &&
      EnginesFor(kDefaultMode, "", archive).empty()) {
    defaults.modes = {Mode::kRootedExtended};
  }
  return defaults;
}

std::string CheckedEngine(std::string_view name) {
  std::vector<std::string_view> choices = {"all"};
  for (const Engine& engine : Engines()) choices.push_back(engine.name);
  return ParseChoice(name, "engine", choices);
}

std::vector<std::string> SanitizersFor(const OutsideBridge* bridge, const Options& options,
                                       const Defaults& defaults) {
  if (bridge == nullptr)
    return options.sanitizers.empty() ? defaults.sanitizers : options.sanitizers;
  const auto has = [&](const std::string& name) {
    return std::ranges::count(bridge->sanitizers, name) > 0;
  };
  for (const std::string& name : options.sanitizers) {
    if (has(name)) continue;
    throw InputError(fmt::format("--sanitizer: the bridge {} runs under {}", bridge->label,
                                 fmt::join(bridge->sanitizers, " or ")));
  }
  if (!options.sanitizers.empty()) return options.sanitizers;
  return {has(defaults.sanitizers[0]) ? defaults.sanitizers[0] : bridge->sanitizers[0]};
}

std::vector<Configuration> SelectWithoutModes(const OutsideBridge& bridge, const Options& options,
                                              const Defaults& defaults) {
  const bool any_mode = options.modes.empty() || options.modes.size() == kAllModes.size() ||
                        options.modes == std::vector{Mode::kOnly};
  if (!any_mode || !(options.engine.empty() || options.engine == "all") ||
      !options.faults.empty()) {
    throw InputError(fmt::format(
        "--mode, --engine and --fault are for the bridges builtin and self, and not for {}",
        bridge.label));
  }
  std::vector<Configuration> configurations;
  for (const std::string& sanitizer : SanitizersFor(&bridge, options, defaults)) {
    configurations.push_back({Mode::kOnly, {"", sanitizer, bridge.label}});
  }
  return configurations;
}

}  // namespace

std::string Variant::Tree() const {
  return Variant{FindEngine(engine)->build_name, sanitizer}.Preset();
}

std::string Variant::Preset() const {
  if (engine.empty()) return fmt::format("{} ({})", bridge, sanitizer);
  return fmt::format("{}-{}", sanitizer == "none" ? "release" : sanitizer, engine);
}

Cell Configuration::cell() const {
  return {std::string(ModeName(mode)), variant.engine, variant.sanitizer,
          variant.bridge.empty() ? std::string(kBuiltinBridge) : variant.bridge};
}

Contract Configuration::contract() const {
  return variant.outside() ? variant.outside()->ContractOf(mode) : BuiltinContract(mode);
}

Case Configuration::Pin(Case input) const {
  input.bridge = variant.outside() ? variant.outside()->HeaderName() : "";
  if (variant.outside()) input.options = {};
  input.modes = {mode};
  input.engine = variant.engine;
  input.sanitizer = variant.sanitizer == "coverage" ? "" : variant.sanitizer;
  return input;
}

std::optional<Configuration> ConfigurationOf(const Cell& cell) {
  const std::optional<Mode> mode = ParseMode(cell.mode);
  const OutsideBridge* bridge = FindBridge(cell.bridge);
  if (bridge != nullptr && !bridge->is_self()) {
    return Configuration{Mode::kOnly, {"", cell.sanitizer, bridge->label}};
  }
  const Engine* engine = FindEngine(cell.engine);
  if (!mode || mode == Mode::kOnly || engine == nullptr || !engine->Supports(*mode) ||
      std::ranges::count(kSanitizerNames, cell.sanitizer) == 0) {
    return std::nullopt;
  }
  return Configuration{*mode, {cell.engine, cell.sanitizer, bridge ? bridge->label : ""}};
}

std::vector<Configuration> Select(const Options& options, const Defaults& given,
                                  const Manifest* archive) {
  const Defaults defaults = Within(archive, given);
  const OutsideBridge* bridge =
      FindBridge(options.bridge.empty() ? defaults.bridge : options.bridge);
  if (bridge != nullptr && !bridge->is_self())
    return SelectWithoutModes(*bridge, options, defaults);
  if (std::ranges::count(options.modes, Mode::kOnly) > 0) {
    throw InputError("--mode: `default` is the mode of a bridge that has no others");
  }
  const bool named = !options.engine.empty();
  const std::string wanted = named ? CheckedEngine(options.engine) : defaults.engine;
  const bool exact_modes = !options.modes.empty() && options.modes.size() < kAllModes.size();
  // An engine that is named is not replaced: if the archive lacks it, its workers are missing.
  const Manifest* limit = named && wanted != "all" ? nullptr : archive;
  const InputError impossible(
      limit != nullptr
          ? "resurrecting mode needs V8 10, and this archive is of " + limit->Describe()
          : fmt::format("resurrecting mode needs WeakCallbackType::kFinalizer, which V8 {} lacks; "
                        "use --engine 10, or --mode rooted or canary",
                        wanted));

  std::vector<Configuration> configurations;
  for (const std::string& sanitizer : SanitizersFor(bridge, options, defaults)) {
    for (const Mode mode : options.modes.empty() ? defaults.modes : options.modes) {
      std::vector<std::string_view> engines = EnginesFor(mode, wanted, limit);
      if (engines.empty() && !named) engines = EnginesFor(mode, "", limit);
      if (engines.empty() && exact_modes) throw InputError(impossible);
      for (const std::string_view engine : engines) {
        configurations.push_back(
            {mode, {std::string(engine), sanitizer, bridge ? bridge->label : ""}});
      }
    }
  }
  if (configurations.empty()) throw InputError(impossible);
  return configurations;
}

bool HasEngineFor(Mode mode, std::string_view name) {
  const Engine* engine = FindEngine(name);
  return engine != nullptr ? engine->Supports(mode) : !EnginesFor(mode, "", OwnManifest()).empty();
}

Defaults Everything() { return {.sanitizers = {"asan", "tsan"}, .engine = "all"}; }

std::vector<Variant> VariantsOf(const std::vector<Configuration>& configurations) {
  std::vector<Variant> variants;
  for (const Configuration& configuration : configurations)
    AddOnce(variants, configuration.variant);
  return variants;
}

}  // namespace bridgefuzz
