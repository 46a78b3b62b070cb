#include <fstream>
#include <nlohmann/json.hpp>

#include "benchmarks/rows.h"

namespace bridgefuzz {
namespace {

// A whole run of `fuzz`, start-up and supervision included.
Side Fuzzing(const Request& request, int jobs) {
  return {[&request, jobs](benchmark::State& state) {
    const std::filesystem::path results = std::filesystem::path(request.operands.at(0)) / "fuzz";
    int64_t cases = 0;
    while (state.KeepRunning()) {
      std::filesystem::remove_all(results);
      OutputOf({request.root / "bridgefuzz",
                "fuzz",
                "--no-build",
                "--no-seeds",
                "--target",
                "core",
                "--sanitizer",
                "asan",
                "--mode",
                std::string(ModeName(request.mode)),
                "--engine",
                request.operands.at(1),
                "--time",
                "3s",
                "--jobs",
                std::to_string(jobs),
                "--out",
                results,
                "--corpus",
                results / "working"});
      const auto report = nlohmann::json::parse(std::ifstream(results / "report.json"));
      for (const nlohmann::json& run : report.at("runs"))
        cases += run.at("executions").get<int64_t>();
    }
    state.SetItemsProcessed(cases);
  }};
}

}  // namespace

// Its operands are a scratch folder and the name of an engine.
void JobsScaling(const Request& request) {
  Compare(request, Fuzzing(request, 2), Fuzzing(request, 1));
}

}  // namespace bridgefuzz
