// How long generated core cases take, against as many forced collections of a bare isolate. The two
// alternate, case by case, so that a noisy machine slows both alike.

#include <fmt/format.h>
#include <v8.h>

#include <chrono>

#include "fuzzers/case/generator.h"
#include "fuzzers/executor/executor.h"
#include "runtime/engine/isolate.h"

namespace bridgefuzz {
namespace {

constexpr int kWarmUpCases = 100;
constexpr int kCases = 1000;

double SecondsOf(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Returns false if a case failed.
bool Measure(Executor& executor, Mode mode, v8::Isolate* bare) {
  double in_cases = 0;
  double in_floor = 0;
  for (int seed = -kWarmUpCases; seed < kCases; ++seed) {
    if (seed == 0) in_cases = in_floor = 0;
    const Case input = GenerateCase({}, seed);
    Outcome outcome;
    in_cases += SecondsOf([&] { outcome = executor.Run(input, mode); });
    if (outcome.failure) return false;
    const v8::Locker locker(bare);
    const v8::Isolate::Scope scope(bare);
    in_floor += SecondsOf([&] {
      for (size_t i = 0; i < outcome.forced_collections; ++i) {
        bare->RequestGarbageCollectionForTesting(v8::Isolate::kFullGarbageCollection);
      }
    });
  }
  fmt::print("{:<22} ratio {:.2f}, {:.0f} cases a second\n", ModeName(mode), in_cases / in_floor,
             kCases / in_cases);
  return true;
}

v8::Global<v8::Context> NewContext(v8::Isolate* isolate) {
  const v8::Locker locker(isolate);
  const v8::Isolate::Scope scope(isolate);
  const v8::HandleScope handles(isolate);
  return {isolate, v8::Context::New(isolate)};
}

int Run() {
  Executor executor({});
  const bridge::engine::OwnedIsolate bare = bridge::engine::MakeIsolate();
  const v8::Global<v8::Context> context = NewContext(bare.get());
  for (const Mode mode : kAllModes) {
    if (Executor::Supports(mode) && !Measure(executor, mode, bare.get())) return 1;
  }
  return 0;
}

}  // namespace
}  // namespace bridgefuzz

int main() { return bridgefuzz::Run(); }
