#include <fmt/format.h>

#include <thread>

#include "runtime/objc/block.h"
#include "runtime/test_support.h"

// The sanitizers' runtimes define it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();

namespace bridge::test {
namespace {

size_t AllocatedBytes() { return __sanitizer_get_current_allocated_bytes(); }

class Workers : public InEachMode {
 protected:
  // One after another. They end in turn by close() and by terminate(), with work still pending.
  void Cycle(int count) {
    const Folder folder;
    folder.Write("worker.js", R"(
      globalThis.held = NSArray.arrayWithArray([BridgeProbe.new(), {adapted: true}]);
      held.state = new WeakRef(held);
      setInterval(() => {}, 1000);
      onmessage = ({data}) => { postMessage(data); if (data % 2) close(); };)");
    ASSERT_TRUE(runtime_->RunModule(folder.Write("main.js", fmt::format(R"(
      (function next(left) {{
        if (left === 0) return;
        const worker = new Worker("worker.js");
        worker.onmessage = () => {{ if (left % 2 === 0) worker.terminate(); next(left - 1); }};
        worker.postMessage(left);
      }})({});)",
                                                                        count))));
    runtime_->RunUntilIdle();
  }
};
BRIDGE_TEST_IN_EACH_MODE(Workers);

// Over the four or five configurations, that makes at least 1,000.
TEST_P(Workers, StartingAndStoppingLeavesNothingBehind) {
  if (__sanitizer_get_current_allocated_bytes == nullptr) GTEST_SKIP() << "It needs a sanitizer";
  constexpr int kWarmUp = 10;
  constexpr int kCycles = 240;
  Cycle(kWarmUp);
  const size_t caches = TakeProcessCensus().thread_caches;
  const size_t bytes = AllocatedBytes();
  Cycle(kCycles);

  EXPECT_EQ(Probe::deallocs, kWarmUp + kCycles);
  const ProcessCensus census = TakeProcessCensus();
  EXPECT_EQ(census.runtimes, 1U);
  EXPECT_EQ(census.retains, 0U);
  EXPECT_LE(census.thread_caches, caches);  // An idle dispatch thread may have ended.
  // An isolate alone takes hundreds of kilobytes.
  Run("gc()");
  constexpr size_t kSlackPerCycle = 256;
  EXPECT_LE(AllocatedBytes(), bytes + (kCycles * kSlackPerCycle));
}

// Either would keep the loop busy for good.
TEST_P(Workers, TerminationCannotBeCaughtOrEscaped) {
  // Its thread holds the worker's runtime for a moment after teardown, so the test must join it.
  static std::thread caller;
  void (*const call_elsewhere)(id) = [](id block) {
    caller = std::thread([copy = objc::CopyBlock(block)] { objc::CallBlock(copy.get()); });
  };
  static const auto refusal = Declare(
      {.functions = {{"callElsewhere", "v@?<v@?>", reinterpret_cast<void*>(call_elsewhere)}}});
  ASSERT_EQ(refusal, std::nullopt);
  const Folder folder;
  folder.Write("catches.js", R"(
    const Spinner = NSObject.extend({init() { postMessage(0); for (;;); }});
    for (;;) try { new Spinner(); } catch {})");
  folder.Write("closes.js", R"(
    callElsewhere(() => { close(); postMessage(0); for (;;); });)");
  ASSERT_TRUE(runtime_->RunModule(folder.Write("main.js", R"(
    for (const script of ["catches.js", "closes.js"]) {
      const worker = new Worker(script);
      worker.onmessage = () => worker.terminate();
    })")));
  runtime_->RunUntilIdle();
  runtime_->Shutdown();
  caller.join();
  EXPECT_TRUE(errors_.empty());
}

}  // namespace
}  // namespace bridge::test
