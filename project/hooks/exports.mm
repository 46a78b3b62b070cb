// What the loader looks up in a project's library.

#include <mutex>

#include "project/hooks/foundation_hooks.h"
#include "project/hooks/source_hooks.h"
#include "project/hooks/work_scheduler.h"
#include "project/work.h"
#include "sanitizers/edge_counters.h"

// The linker marks the ends of the variables. One that will point to an object starts as zero.
#ifdef __APPLE__
extern const std::byte kVariablesBegin[] __asm("segment$start$__DATA");
extern const std::byte kVariablesEnd[] __asm("segment$end$__DATA");
#else
extern const std::byte kVariablesBegin[] __asm("__bss_start") __attribute__((visibility("hidden")));
extern const std::byte kVariablesEnd[] __asm("_end") __attribute__((visibility("hidden")));
#endif

namespace bridgefuzz::hooks {
namespace {

class HookedWork final : public ProjectWork {
 public:
  void BeginCase(void (*on_running_freely)()) override {
    std::call_once(installed_, InstallFoundationHooks);
    scheduler_.BeginCase(on_running_freely);
  }
  bool EndCase() override {
    AbandonSources();
    return scheduler_.EndCase();
  }
  void RunLine(const std::function<void()>& line) override { scheduler_.RunLine(line); }
  void LendMainThread() override { scheduler_.LendMainThread(); }
  void ReturnMainThread() override { scheduler_.ReturnMainThread(); }
  bool Finish() override {
    bool ran = scheduler_.Finish();
    AwaitOperations();
    while (EndReleasedSources()) ran |= scheduler_.Finish();
    return ran;
  }
  void Hold(bool held) override { scheduler_.Hold(held); }
  bool FireTimer() override { return scheduler_.FireTimer(); }
  bool RunsFreely() override { return scheduler_.RunsFreely(); }
  std::vector<const void*> Pending() override { return scheduler_.Pending(); }
  std::span<const std::byte> Globals() override { return {kVariablesBegin, kVariablesEnd}; }
  void NoteConcurrent(void* queue) override {
    NoteCreated(static_cast<dispatch_queue_t>(queue), DISPATCH_QUEUE_CONCURRENT);
  }

 private:
  WorkScheduler& scheduler_ = WorkScheduler::Get();
  std::once_flag installed_;
};

}  // namespace
}  // namespace bridgefuzz::hooks

// NOLINTBEGIN(readability-identifier-naming): loader.cc spells these names.
extern "C" {

bridgefuzz::ProjectWork* bridgefuzz_work() {
  static auto* const work = new bridgefuzz::hooks::HookedWork;
  return work;
}

void bridgefuzz_edges(sanitizers::Edges* edges) { *edges = sanitizers::OwnEdges(); }

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
