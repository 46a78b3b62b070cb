#include <fmt/format.h>

#include <thread>

#include "benchmarks/bare_isolate.h"
#include "benchmarks/rows.h"
#include "benchmarks/subject.h"
#include "runtime/objc/retained.h"

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

namespace bridgefuzz {
namespace {

constexpr int64_t kBatch = 100'000;
constexpr int64_t kMostLive = 10 * kBatch;

constexpr std::string_view kHolding = R"(
  let held;
  function hold(count) {
    held = new Array(count);
    for (let i = 0; i < count; ++i) held[i] = NSObject.alloc().init();
    gc();
  })";
// Optimized code may have the array itself as a constant.
constexpr std::string_view kLetGo = "held.length = 0; gc()";

// Times only `collect`, which must leave nothing of a batch that has just been made.
Side Collecting(Subject& subject, std::function<void()> collect) {
  return {[&subject, collect = std::move(collect)](benchmark::State& state) {
    while (state.KeepRunning()) {
      state.PauseTiming();
      subject.Evaluate(fmt::format("hold({})", kBatch));
      subject.ExpectWrappers(kBatch);
      state.ResumeTiming();
      collect();
      subject.ExpectWrappers(0);
    }
    state.SetItemsProcessed(state.iterations() * kBatch);
  }};
}

Side CollectingHere(Subject& subject) {
  return Collecting(subject, [&subject] { subject.Evaluate(kLetGo); });
}

double BytesInUse() {
#ifdef __APPLE__
  return mstats().bytes_used;
#else
  const auto totals = mallinfo2();
  return totals.uordblks + totals.hblkhd;
#endif
}

// Or the smaller side would reuse the larger one's pages, and only that would pay for page faults.
void ReturnFreeMemory() {
#ifdef __APPLE__
  malloc_zone_pressure_relief(nullptr, 0);
#else
  malloc_trim(0);
#endif
}

double BytesOfBareObject() {
  std::vector<bridge::objc::Retained> objects(kBatch);
  const double before = BytesInUse();
  for (auto& object : objects) {
    object = bridge::objc::Retained::Adopt(bridge::objc::SendToClass<"NSObject", "new">());
  }
  return (BytesInUse() - before) / kBatch;
}

// The whole life of `live` wrappers that all exist at once, in a new runtime. A trial has the same
// number of wrappers whatever `live` is, so that both sides average over as much of a machine's
// noise.
Side Living(Mode mode, int64_t live) {
  return {[=](benchmark::State& state) {
    const double of_object = BytesOfBareObject();
    for (int64_t left = 0; left > 0 || state.KeepRunning(); left -= live) {
      if (left == 0) left = kMostLive;
      state.PauseTiming();
      std::optional<Subject> subject(std::in_place, mode, kHolding);
      subject->Evaluate("hold(1)");
      ReturnFreeMemory();
      const double before = BytesInUse();
      state.ResumeTiming();
      subject->Evaluate(fmt::format("hold({})", live));
      state.PauseTiming();
      subject->ExpectWrappers(live);
      state.counters["wrapper_bytes"] = ((BytesInUse() - before) / live) - of_object;
      state.ResumeTiming();
      subject->Evaluate(kLetGo);
      state.PauseTiming();
      subject->ExpectWrappers(0);
      subject.reset();
      state.ResumeTiming();
    }
    state.SetItemsProcessed(state.iterations() * kMostLive);
  }};
}

}  // namespace

void ChurnVsFloor(const Request& request) {
  constexpr std::string_view kLoop =
      "function churn(count) {{ for (let i = 0; i < count; ++i) {}; }}";
  const std::string batch = fmt::format("churn({}); gc()", kBatch);
  Subject subject(request.mode, fmt::format(kLoop, "NSObject.alloc().init()"));
  BareIsolate bare;
  bare.DefineMake();
  bare.Evaluate(fmt::format(kLoop, "make()") + batch);
  Compare(request, subject.Repeating(batch, kBatch), {[&](benchmark::State& state) {
            while (state.KeepRunning()) bare.Evaluate(batch);
            state.SetItemsProcessed(state.iterations() * kBatch);
          }});
  subject.ExpectWrappers(0);
}

void CanaryGc(const Request& request) {
  Subject canary(request.mode, kHolding);
  Subject resurrecting(Mode::kResurrecting, kHolding);
  Compare(request, CollectingHere(canary), CollectingHere(resurrecting));
}

void Handover(const Request& request) {
  Subject subject(request.mode, kHolding);
  const auto elsewhere = [&subject] {
    std::thread([&subject] { subject.Evaluate(kLetGo); }).join();
    const size_t pending = subject.runtime().TakeCensus().pending_releases;
    if (pending != kBatch) GiveUp(fmt::format("only {} releases were handed over", pending));
    subject.runtime().RunReadyTasks();
  };
  Compare(request, Collecting(subject, elsewhere), CollectingHere(subject));
}

void Growth(const Request& request) {
  Compare(request, Living(request.mode, kMostLive), Living(request.mode, kBatch));
}

}  // namespace bridgefuzz
