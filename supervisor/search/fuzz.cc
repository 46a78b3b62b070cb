#include "supervisor/search/fuzz.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <random>

#include "base/errors.h"
#include "base/files.h"
#include "fuzzers/case/catalog.h"
#include "supervisor/search/parser_targets.h"
#include "supervisor/values.h"

namespace bridgefuzz {
namespace {

constexpr double kParserShare = 0.02;  // Of the time.

CapabilitySet Lacking(const Options& options, const TargetSpec& target) {
  const OutsideBridge* bridge = FindBridge(options.bridge);
  if (bridge == nullptr) return {};
  return target.needs - bridge->ContractOf(bridge->Modes()[0]).capabilities;
}

std::vector<const TargetSpec*> ChosenTargets(const Options& options) {
  std::vector<const TargetSpec*> targets;
  for (const TargetSpec& target : kTargets) {
    const bool applies = (target.name != kProjectTarget || !TheCatalog().empty()) &&
                         Lacking(options, target).empty();
    if (options.targets.empty() ? applies : std::ranges::count(options.targets, target.name) > 0) {
      targets.push_back(&target);
    }
  }
  return targets;
}

// A run that is narrowed to some modes, or looks for a built-in fault, has no use for them.
std::vector<const ParserTarget*> ChosenParsers(const Options& options) {
  const bool has_built_in_fault = std::ranges::any_of(
      options.faults, [](const std::string& name) { return FindFault(name).built_in; });
  const bool by_default =
      options.targets.empty() && options.modes.empty() && options.engine.empty() &&
      !has_built_in_fault && !options.runs && FindBridge(options.bridge) == nullptr &&
      (options.sanitizers.empty() || std::ranges::count(options.sanitizers, "asan") > 0);
  std::vector<const ParserTarget*> parsers;
  for (const ParserTarget& parser : kParserTargets) {
    if (by_default || std::ranges::count(options.targets, parser.name) > 0)
      parsers.push_back(&parser);
  }
  return parsers;
}

// Each shard gets a random sequence of its own.
uint64_t SeedOfShard(uint64_t seed, const Options& options) {
  size_t mixed = seed;
  if (options.shard) boost::hash_combine(mixed, options.shard->index);
  return mixed;
}

}  // namespace

void CheckFuzzFlags(const Options& options) {
  if (options.seconds && options.runs) throw InputError("give either --time or --runs");
  std::vector<std::string_view> names;
  for (const TargetSpec& target : kTargets) names.push_back(target.name);
  for (const ParserTarget& parser : kParserTargets) names.push_back(parser.name);
  for (const std::string& name : options.targets) ParseChoice(name, "target", names);
  for (const std::string& name : options.targets) {
    const TargetSpec* target = FindTarget(name);
    const CapabilitySet lacking = target == nullptr ? CapabilitySet{} : Lacking(options, *target);
    if (lacking.empty()) continue;
    throw InputError(fmt::format("the target `{}` cannot run: {}", name, Lacks(lacking.First())));
  }
  if (TheCatalog().empty() && std::ranges::count(options.targets, kProjectTarget) > 0) {
    throw InputError(
        "the target `project` needs a project file with classes or scripts; `init` writes one");
  }
  Corpus::Working(options);
  if (!options.corpus.empty()) CheckOutputFolder(options.corpus);
}

std::optional<FirstFailure> FuzzUntilFailure(Session& session,
                                             const std::vector<Configuration>& configurations,
                                             uint64_t seed) {
  const double seconds = session.options().seconds.value();
  session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary});
  Campaign campaign(session,
                    {ChosenTargets(session.options()), configurations, seed, seconds, true});
  campaign.Run();
  const std::optional<FirstFailure>& first = campaign.first_failure();
  return first && first->seconds <= seconds ? first : std::nullopt;
}

void Fuzz(Session& session, const std::vector<Configuration>& configurations,
          double default_seconds) {
  const Options& options = session.options();
  CheckFuzzFlags(options);
  const uint64_t seed = options.seed.value_or(std::random_device()());
  session.Edit([&](Report& report) {
    report.seed = seed;
    report.shard = options.shard;
  });

  const std::vector<const ParserTarget*> parsers = ChosenParsers(options);
  const double seconds = options.seconds.value_or(default_seconds);
  const bool only_parsers = ChosenTargets(options).empty();
  const double parser_seconds = only_parsers ? seconds : seconds * kParserShare;
  // All is built before the clock starts.
  for (const ParserTarget* parser : parsers) {
    session.binaries().Prepare({kParserVariant}, {parser->binary});
  }
  if (!only_parsers) {
    session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary, kReplayBinary});
    Campaign(session, {ChosenTargets(options), configurations, SeedOfShard(seed, options),
                       seconds - (parsers.empty() ? 0 : parser_seconds)})
        .Run();
  }
  if (options.keep_going || !session.HasOpenFinding())
    FuzzParsers(session, parsers, parser_seconds, seed);
}

}  // namespace bridgefuzz
