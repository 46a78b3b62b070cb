// bench_runtime: the rows about the bridge, for a release build.

#include <map>

#include "benchmarks/rows.h"
#include "runtime/include/bridge.h"

int main(int count, char** values) {
  const bridgefuzz::Request request = bridgefuzz::ReadRequest(count, values);
  const std::map<std::string, void (*)(const bridgefuzz::Request&)> rows = {
      {"call-vs-koffi", bridgefuzz::CallVsKoffi},
      {"call-with-arguments", bridgefuzz::CallWithArguments},
      {"churn-vs-floor", bridgefuzz::ChurnVsFloor},
      {"canary-gc", bridgefuzz::CanaryGc},
      {"canary-weakmap", bridgefuzz::CanaryWeakMap},
      {"handover", bridgefuzz::Handover},
      {"array-roundtrip", bridgefuzz::ArrayRoundTrip},
      {"growth", bridgefuzz::Growth}};
  bridge::Initialize();
  benchmark::AddCustomContext("engine", bridge::EngineVersion());
  rows.at(request.row)(request);
}
