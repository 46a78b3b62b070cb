// bench_harness: the rows about fuzzing, for a build with ASan. Operands are case files.

#include <fmt/format.h>

#include "benchmarks/bare_isolate.h"
#include "benchmarks/rows.h"
#include "bridges/builtin/builtin_bridge.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/executor/executor.h"

namespace bridgefuzz {
namespace {

// The row that a fresh process is given, to run its one case.
constexpr std::string_view kOnce = "once";

struct CaseFile {
  std::string path;
  Case parsed;
};

// An even sample of the cases that run in the mode.
std::vector<CaseFile> ReadCases(const Request& request, size_t most) {
  std::vector<CaseFile> all;
  for (const std::string& path : request.operands) {
    Case parsed = ReadCase(path, Strictness::kStrict).parsed.value();
    if (parsed.RunsIn(request.mode)) all.push_back({path, std::move(parsed)});
  }
  std::vector<CaseFile> sample;
  const size_t count = std::min(most, all.size());
  for (size_t i = 0; i < count; ++i) sample.push_back(std::move(all[i * all.size() / count]));
  if (sample.empty()) GiveUp("no case runs in this mode");
  return sample;
}

// Returns how many full collections they forced.
size_t RunAll(Executor& executor, Mode mode, const std::vector<CaseFile>& cases) {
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

void CaseVsGcFloor(const Request& request, Executor& executor) {
  const std::vector<CaseFile> cases = ReadCases(request, 60);
  const size_t collections = RunAll(executor, request.mode, cases);
  BareIsolate bare;
  Compare(request, PerCase(cases.size(), [&] { RunAll(executor, request.mode, cases); }),
          PerCase(cases.size(), [&] {
            for (size_t i = 0; i < collections; ++i) bare.Collect();
          }));
}

void CaseVsColdRuntime(const Request& request, Executor& executor, const std::string& program) {
  const std::vector<CaseFile> cases = ReadCases(request, 4);
  RunAll(executor, request.mode, cases);
  Compare(request, PerCase(cases.size(), [&] { RunAll(executor, request.mode, cases); }),
          PerCase(cases.size(), [&] {
            for (const CaseFile& file : cases) {
              OutputOf({program, fmt::format("--row={}", kOnce), "--trials=1",
                        "--root=", fmt::format("--mode={}", ModeName(request.mode)), file.path});
            }
          }));
}

void Measure(const Request& request, const std::string& program) {
  benchmark::AddCustomContext("engine", BuiltinEngineVersion());
  if (request.row == "jobs-scaling") return JobsScaling(request);
  Executor executor(StartBuiltinBridge());
  if (request.row == "case-vs-gc-floor") CaseVsGcFloor(request, executor);
  if (request.row == "case-vs-cold-runtime") CaseVsColdRuntime(request, executor, program);
  if (request.row == kOnce) RunAll(executor, request.mode, ReadCases(request, 1));
}

}  // namespace
}  // namespace bridgefuzz

int main(int count, char** values) {
  bridgefuzz::Measure(bridgefuzz::ReadRequest(count, values), values[0]);
}
