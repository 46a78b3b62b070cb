#include "reports/native_stacks.h"

#include <gtest/gtest.h>

namespace bridgefuzz {
namespace {

using Functions = std::vector<std::string>;

Functions FunctionsOf(const NativeStack& stack) {
  Functions functions;
  if (stack.heading.starts_with("no call broke the rule")) functions.emplace_back("last");
  for (const CodeLine& frame : stack.frames) functions.push_back(frame.function);
  return functions;
}

LedgerEntry CallOfA(LedgerEntry::Kind kind, const Functions& functions) {
  LedgerEntry entry = {kind, "a"};
  for (const std::string& function : functions) {
    entry.native_stack.push_back({function, "runtime/" + function + ".cc", 7});
  }
  return entry;
}

std::vector<Functions> Blamed(Failure::Excess excess, std::vector<Step> timeline,
                              const std::string& title = "") {
  timeline.back().failed = true;
  Failure failure = {Check::kRetainCount, title, "", ""};
  failure.object = "a";
  failure.excess = excess;
  std::vector<Functions> blamed;
  for (const NativeStack& stack : StacksOfCalls(failure, timeline))
    blamed.push_back(FunctionsOf(stack));
  return blamed;
}

TEST(NativeStacks, BlamesTheRetainThatNothingGaveUp) {
  using enum LedgerEntry::Kind;
  const std::vector<Step> timeline = {{.text = "main create a", .ledger = {CallOfA(kMade, {})}},
                                      {.text = "main wrap a",
                                       .ledger = {CallOfA(kRetained, {"Hold", "Convert"}),
                                                  CallOfA(kRetained, {"Keep", "Wrap"}),
                                                  CallOfA(kReleased, {"Drop", "Convert"}),
                                                  {kRetained, "b"}}}};
  EXPECT_EQ(Blamed(Failure::Excess::kRetain, timeline), (std::vector<Functions>{{"Keep", "Wrap"}}));
  EXPECT_EQ(Blamed(Failure::Excess::kRetain, timeline, "retained in Hold (Hold.cc:7)"),
            (std::vector<Functions>{{"Hold", "Convert"}}));
  EXPECT_EQ(Blamed(Failure::Excess::kNone, timeline),
            (std::vector<Functions>{{"last", "Drop", "Convert"}}));
}

TEST(NativeStacks, BlamesOnlyReleasesOfTheStepThatFailed) {
  using enum LedgerEntry::Kind;
  std::vector<Step> timeline = {
      {.text = "main new a", .ledger = {CallOfA(kMade, {"New"}), CallOfA(kRetained, {"New"})}},
      {.text = "main pass a", .ledger = {CallOfA(kReleased, {"Pass"})}},
      {.text = "main call a",
       .ledger = {CallOfA(kRetained, {"Call"}), CallOfA(kReleased, {"Call"})}}};
  EXPECT_EQ(Blamed(Failure::Excess::kRelease, timeline),
            (std::vector<Functions>{{"last", "Call"}}));
  timeline.push_back(
      {.text = "bg1 gc",
       .ledger = {CallOfA(kReleased, {"Flush"}), CallOfA(kDeallocated, {"Free", "Flush"})}});
  EXPECT_EQ(Blamed(Failure::Excess::kRelease, timeline),
            (std::vector<Functions>{{"Free", "Flush"}}));
}

TEST(NativeStacks, ALogShowsOnlyTheBridgeAndTheProject) {
  const std::vector<std::filesystem::path> sources = {"/my app/Cache (old).m"};
  const std::vector<NativeStack> stacks =
      StacksInLog(R"(WARNING: ThreadSanitizer: data race
  Write of size 8 at 0x7b04 by thread T1:
    #0 memcpy /llvm/compiler-rt/lib/tsan.cpp:5:3 (worker+0x1) (BuildId: 12)
    #1 -[Cache put:] /my app/Cache (old).m:42:3 (libproject.so+0x2)
    #2 ffi_call <null> (libffi.so.8+0x3)
    #3 Call<int> /x/runtime/build/../../runtime/objc/message.h:4:1 (worker+0x4)
    #4 bridge::Invoke(int) /x/build/asan/../../runtime/interop/call.cc:9:1 (worker+0x4)
    #5 bridgefuzz::Run() /runtime/clone/fuzzers/executor/run.cc:3:1 (worker+0x5)

  Thread T1 (tid=2, running) created by main thread at:
    #0 bridge::Start() /x/runtime/threading/loop.cc:1:1 (worker+0x6)
)",
                  {.sources = sources, .project_root = "/my app"});
  ASSERT_EQ(stacks.size(), 1U);
  EXPECT_EQ(stacks[0].heading, "Write of size 8 at 0x7b04 by thread T1");
  EXPECT_EQ(stacks[0].frames,
            (std::vector<CodeLine>{{"-[Cache put:]", "Cache (old).m", 42},
                                   {"bridge::Invoke", "runtime/interop/call.cc", 9}}));
}

TEST(NativeStacks, AnOutsideBridgeNeedsNoDebugInformation) {
  const std::vector<NativeStack> stacks = StacksInLog(R"(==1==ERROR: AddressSanitizer: SEGV
    #0 0x1 in g_object_unref (/lib/libgobject.so+0x1) (BuildId: 12)
    #1 0x2 in GNodeJS::Drop(void*) (/x/gtk.node+0x2)
    #2 0x3 in Helper /src/gobject.cc:12:3
    #3 0x4 in v8::internal::Run() (/bin/node+0x3)
)",
                                                      {.bridge_prefix = "GNodeJS::"});
  ASSERT_EQ(stacks.size(), 1U);
  EXPECT_EQ(stacks[0].heading, "where it failed");
  EXPECT_EQ(stacks[0].frames,
            (std::vector<CodeLine>{{"GNodeJS::Drop", "", 0}, {"Helper", "/src/gobject.cc", 12}}));
}

}  // namespace
}  // namespace bridgefuzz
