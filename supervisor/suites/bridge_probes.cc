#include "supervisor/suites/bridge_probes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/console.h"
#include "base/text.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/promise_syntax.h"
#include "supervisor/session/replayer.h"

namespace bridgefuzz {
namespace {

using Settings = std::vector<std::pair<std::string_view, std::string_view>>;

// The bridge appears to keep the first of the candidates under which the case passes. Each probe
// assumes what those before it found, and otherwise the weakest promises.
struct PromiseProbe {
  std::string_view lines;
  std::vector<Settings> candidates;
  CapabilitySet needs = {};
};

std::vector<Settings> EachOf(std::string_view key, std::initializer_list<std::string_view> words) {
  std::vector<Settings> candidates;
  for (const std::string_view word : words) candidates.push_back({{key, word}});
  return candidates;
}

std::vector<Settings> WaysToKeepState() {
  std::vector<Settings> candidates = {{{"stateOf", "nobody"}}};
  for (const std::string_view scope : {"all", "subclasses", "typescript-subclasses"}) {
    for (const std::string_view keeping : {"rooting", "resurrection", "mirroring"}) {
      candidates.push_back({{"stateOf", scope}, {"keptBy", keeping}});
    }
    candidates.push_back({{"stateOf", scope}, {"keptBy", "mirroring"}, {"weakKey", "object"}});
  }
  return candidates;
}

std::vector<PromiseProbe> PromiseProbes() {
  return {
      {"main new a plain", EachOf("retainsPerWrapper", {"1", "2", "3"})},
      {"main create a; main wrap a; main wrap a", EachOf("oneWrapper", {"true"})},
      {"main new a plain; main drop a; main gc; main turn; main gc; main turn; main gc; main turn",
       EachOf("collectionsToRelease", {"1", "2", "3"})},
      {"main new a plain; main drop a; main gc; main gc; main gc; main gc",
       EachOf("releaseTime", {"at-once"})},
      {"main new a plain; main drop a; bg1 gc; bg1 gc; bg1 gc; bg1 gc",
       EachOf("releaseThread", {"home"}),
       {Capability::kBackgroundScripts}},
      {"main new a plain; main drop a; main gc; main wrap a;"
       "main new b plain; main drop b; bg1 gc; main wrap b",
       EachOf("takesOver", {"true"})},
      {"main new a plain; main new b extended; main obtain c constructor typescript;"
       "main new x plain; main link a x; main drop x; main new y plain; main link b y; main drop y;"
       "main retain a; main set a 1; main weakmap-set a; main drop a;"
       "main retain b; main set b 2; main weakmap-set b; main drop b;"
       "main retain c; main set c 3; main weakmap-set c; main drop c;"
       "main settle; main wrap a; main wrap b; main wrap c",
       WaysToKeepState()},
      {"main new a plain; main retain a; main drop a; bg1 release a;"
       "main gc; main gc; main gc; main gc; main turn",
       EachOf("noticeTime", {"at-once"})},
  };
}

class BridgeExamination {
 public:
  BridgeExamination(Session& session, Configuration configuration)
      : session_(session),
        configuration_(std::move(configuration)),
        declared_(configuration_.contract()) {}

  // Returns how many probes failed.
  int Run() {
    Print("\n" + DescribeCell(configuration_.cell(), {}));
    ProbeOperations();
    ProbePromises();
    return failures_;
  }

 private:
  void Fail(std::string_view what, const Failure& failure) {
    ++failures_;
    Print(Printable(fmt::format("FAILED   {}: {}: {}", what, failure.check, failure.title)));
  }

  void ProbeOperations() {
    Replayer replayer(session_, configuration_.variant, {.trace = false});
    std::vector<std::string_view> unclaimed;
    for (const Case& probe : OperationProbes()) {
      CapabilitySet lacking;
      for (const Operation& line : probe.operations) {
        lacking = lacking | (NeedsOf(line, line.thread) - declared_.capabilities);
      }
      if (!lacking.empty()) {
        const std::string_view key = SpecOf(lacking.First()).key;
        if (!key.empty()) AddOnce(unclaimed, key);
        continue;
      }
      const std::string line = PrintOperation(probe, probe.operations.back());
      const Attempt attempt = replayer.Run(configuration_.Pin(probe));
      if (attempt.failure) {
        Fail(line, *attempt.failure);
      } else if (attempt.skipped.empty()) {
        Print("ok       " + line);
      } else {
        Print(fmt::format("skipped  {}: {}", line, attempt.skipped.back().reason));
      }
    }
    if (!unclaimed.empty()) {
      Print(fmt::format("not tried, as the bridge does not claim them: {}",
                        fmt::join(unclaimed, ", ")));
    }
  }

  std::optional<Failure> Try(const PromiseProbe& probe, const Promises& promises) {
    const std::string text = "bridgefuzz 1\n" + ReplaceAll(std::string(probe.lines), ";", "\n");
    const auto edit = [&](LaunchPlan& plan) {
      plan.contracts[configuration_.mode].promises = promises;
    };
    return Replayer(session_, configuration_.variant, {.trace = false, .edit_plan = edit})
        .Run(configuration_.Pin(ParseCase(text, Strictness::kStrict).parsed.value()))
        .failure;
  }

  void ProbePromises() {
    Promises apparent = WeakestPromises();
    for (const PromiseProbe& probe : PromiseProbes()) {
      if (!declared_.capabilities.HasAll(probe.needs)) continue;
      for (const Settings& candidate : probe.candidates) {
        Promises tried = apparent;
        for (const auto& [key, word] : candidate) SetPromise(tried, key, word);
        if (Try(probe, tried)) continue;
        apparent = tried;
        break;
      }
      if (const std::optional<Failure> failure = Try(probe, declared_.promises)) {
        Fail(fmt::format("the case for {}, as declared", probe.candidates[0][0].first), *failure);
      }
    }
    Print(fmt::format("\n{:<22}{:<24}{}", "promise", "declared", "appears to keep"));
    for (const PromiseSpec& spec : AllPromises()) {
      Print(fmt::format("{:<22}{:<24}{}", spec.key, spec.WordOf(declared_.promises),
                        spec.WordOf(apparent)));
    }
  }

  Session& session_;
  const Configuration configuration_;
  const Contract declared_;
  int failures_ = 0;
};

}  // namespace

int ExamineBridge(Session& session, const std::vector<Configuration>& configurations) {
  int failures = 0;
  for (const Configuration& configuration : configurations) {
    failures += BridgeExamination(session, configuration).Run();
  }
  if (failures == 0) {
    Print("\nthe bridge is ready to fuzz");
    return 0;
  }
  Print(fmt::format(
      "\n{} failed. Each is a bug of the bridge or its adapter, or a claim that it does not meet",
      Counted(failures, "probe")));
  return 1;
}

}  // namespace bridgefuzz
