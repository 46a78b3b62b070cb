// bench_harness: the rows about fuzzing, for a build with ASan. Operands are case files.

#include <fmt/format.h>

#include "benchmarks/bare_isolate.h"
#include "benchmarks/rows.h"
#include "bridges/builtin/builtin_bridge.h"
#include "fuzzers/case/case_pack.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/executor/executor.h"

namespace bridgefuzz {
namespace {

struct CaseFile {
  std::string path;
  Case parsed;
};

// An even sample. Without its assertions, a case runs in any mode.
std::vector<CaseFile> ReadCases(const Request& request, size_t most) {
  std::vector<CaseFile> all;
  for (const std::string& path : request.operands) {
    Case parsed = ReadCase(path, Strictness::kStrict).parsed.value();
    // An assertion may be about the moment before the closing, which a pack puts off.
    std::erase_if(parsed.operations,
                  [](const Operation& line) { return line.spec().traits.Has(Trait::kAssertion); });
    all.push_back({path, std::move(parsed)});
  }
  std::vector<CaseFile> sample;
  const size_t count = std::min(most, all.size());
  for (size_t i = 0; i < count; ++i) sample.push_back(std::move(all[i * all.size() / count]));
  if (sample.empty()) GiveUp("there is no case");
  return sample;
}

// Returns how many full collections they forced.
size_t RunAlone(Executor& executor, Mode mode, const std::vector<CaseFile>& cases) {
  size_t collections = 0;
  for (const auto& [path, parsed] : cases) {
    const Outcome outcome = executor.Run(parsed, mode);
    if (outcome.failure) GiveUp(fmt::format("{}: {}", path, outcome.failure->title));
    collections += outcome.forced_collections;
  }
  return collections;
}

Side PerCase(size_t cases, std::function<void()> work) {
  return {[cases, work = std::move(work)](benchmark::State& state) {
    while (state.KeepRunning()) work();
    state.SetItemsProcessed(state.iterations() * cases);
  }};
}

// As fuzzing does, but each case keeps just its own collections and turns.
void RunPacked(Executor& executor, Mode mode, const std::vector<CaseFile>& cases) {
  const size_t size = kTargets.front().pack_size;
  for (size_t first = 0; first < cases.size(); first += size) {
    CasePack pack;
    for (size_t i = first; i < std::min(first + size, cases.size()); ++i) pack.Add(cases[i].parsed);
    const Outcome outcome =
        executor.Run(std::move(pack).Finish().whole, mode, {.batched = true, .reruns = false});
    if (outcome.failure) GiveUp("a pack failed: " + outcome.failure->title);
  }
}

void CaseVsGcFloor(const Request& request, Executor& executor) {
  const std::vector<CaseFile> cases = ReadCases(request, 2 * kTargets.front().pack_size);
  const size_t collections = RunAlone(executor, request.mode, cases);
  BareIsolate bare;
  Compare(request, PerCase(cases.size(), [&] { RunPacked(executor, request.mode, cases); }),
          PerCase(cases.size(), [&] {
            for (size_t i = 0; i < collections; ++i) bare.Collect();
          }));
}

void CaseVsColdRuntime(const Request& request, Executor& executor) {
  const std::vector<CaseFile> cases = ReadCases(request, kTargets.front().pack_size);
  RunAlone(executor, request.mode, cases);
  Compare(request, PerCase(cases.size(), [&] { RunPacked(executor, request.mode, cases); }),
          PerCase(cases.size(), [&] {
            for (const CaseFile& file : cases) {
              executor.EndRuntimes();
              RunAlone(executor, request.mode, {file});
            }
          }));
}

void Measure(const Request& request) {
  benchmark::AddCustomContext("engine", BuiltinEngineVersion());
  if (request.row == "jobs-scaling") return JobsScaling(request);
  Executor executor(StartBuiltinBridge());
  if (request.row == "case-vs-gc-floor") CaseVsGcFloor(request, executor);
  if (request.row == "case-vs-cold-runtime") CaseVsColdRuntime(request, executor);
}

}  // namespace
}  // namespace bridgefuzz

int main(int count, char** values) { bridgefuzz::Measure(bridgefuzz::ReadRequest(count, values)); }
