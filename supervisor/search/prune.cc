#include "supervisor/search/prune.h"

#include <fmt/format.h>

#include <atomic>
#include <optional>
#include <utility>

#include "base/console.h"
#include "base/text.h"
#include "supervisor/search/backlog.h"
#include "supervisor/search/worker_pool.h"

namespace bridgefuzz {
namespace {

// A feature counts if two runs in a row reach it. The first run may be the first of its process,
// which takes other paths than all that follow.
constexpr int kMostRuns = 3;

class Pruner {
 public:
  Pruner(Session& session, const Corpus& corpus, const std::vector<Configuration>& configurations)
      : session_(session),
        corpus_(corpus),
        workers_(session, "prune", VariantsOf(configurations), 0) {}

  void Judge(const Backlog::Entry& entry) {
    bool needed = false;
    for (const Configuration& configuration : entry.configurations) {
      std::optional<Reached> previous;
      for (int run = 0; run < kMostRuns && !(previous && features_.Covers(*previous)); ++run) {
        std::optional<Reached> reached = Measure(configuration, entry.input);
        if (!reached) {
          corpus_.SetAside(entry.path);
          ++set_aside;
          return;
        }
        if (previous) needed |= features_.Cover(previous->SharedWith(*reached)) > 0;
        previous = std::move(reached);
      }
    }
    if (!needed) removed += std::filesystem::remove(entry.path);
  }

  void Close() { workers_.Close(); }

  std::atomic<size_t> removed = 0;
  std::atomic<size_t> set_aside = 0;

 private:
  // Nothing if it fails.
  std::optional<Reached> Measure(const Configuration& configuration, const Case& input) {
    Execution execution = workers_.Execute(configuration, input);
    session_.AddRun({.suite = "prune",
                     .cell = configuration.cell(),
                     .executions = 1,
                     .seconds = execution.seconds,
                     .lines = execution.lines});
    if (execution.failed) return std::nullopt;
    std::vector<Feature>& features = execution.reached.features;
    if (session_.options().edges) {
      // Without the model, nothing else would tell the modes apart.
      std::erase_if(features, [](Feature each) { return each.space == Feature::kModelSpace; });
      for (Feature& feature : features) feature.space = static_cast<uint32_t>(configuration.mode);
    }
    return std::move(execution.reached);
  }

  Session& session_;
  const Corpus& corpus_;
  WorkerPool workers_;
  FeatureSet features_;
};

}  // namespace

void PruneCorpus(Session& session, const Corpus& corpus) {
  const Options& options = session.options();
  const std::vector<Configuration> configurations = Select({}, {.bridge = options.bridge});
  session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary, kReplayBinary});
  const Clock::time_point deadline =
      options.seconds ? SecondsFromNow(*options.seconds) : Clock::time_point::max();
  const std::vector<std::filesystem::path> paths = corpus.Entries();
  Backlog backlog(session, paths, configurations);
  Pruner pruner(session, corpus, configurations);
  std::atomic<size_t> judged = 0;
  ParallelFor(options.jobs, options.jobs, [&](size_t) {
    while (const std::optional<Backlog::Entry> entry = backlog.Take()) {
      pruner.Judge(*entry);
      ShowProgress(fmt::format("prune: {} of {} entries, {} removed", Thousands(++judged),
                               Thousands(paths.size()), Thousands(pruner.removed)));
      if (Clock::now() >= deadline) return;
    }
  });
  pruner.Close();
  EndProgress();
  corpus.Sweep();

  session.Edit([&](Report& report) {
    report.corpus = {.entries = paths.size(), .loaded = judged, .set_aside = pruner.set_aside};
  });
  Print(fmt::format("kept {} of {}{}", Thousands(paths.size() - pruner.removed - pruner.set_aside),
                    Counted(paths.size(), "entry", "entries"),
                    judged < paths.size()
                        ? fmt::format(", {} without a run", Thousands(paths.size() - judged))
                        : ""));
}

}  // namespace bridgefuzz
