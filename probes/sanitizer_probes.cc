// Of the sanitizers, their symboliser, and libFuzzer.

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>

#include "fuzzers/fixtures/objects.h"
#include "fuzzers/fixtures/threads.h"
#include "fuzzers/scheduling/stacks.h"
#include "probes/probe.h"
#include "runtime/objc/classes.h"
#include "sanitizers/annotations.h"
#include "sanitizers/edge_counters.h"
#include "sanitizers/instrumentation.h"

namespace bridgefuzz {
namespace {

[[gnu::always_inline]] inline std::string StackFromAnInlinedFunction() { return CaptureOwnStack(); }

void ProgramHasLines() {
  const std::string stack = StackFromAnInlinedFunction();
  PROBE_THAT(stack.find("probes/main.cc:") != std::string::npos);
  PROBE_THAT(stack.find("StackFromAnInlinedFunction") != std::string::npos);
}

void LibraryHasLines() {
  std::string stack;
  objects::InPool([&stack] { stack = CaptureOwnStack(); });
  PROBE_THAT(stack.find("objc/objects.mm:") != std::string::npos);
}

void EdgesAreCounted() {
  const std::span<uint8_t> counters = sanitizers::OwnEdges().counters;
  PROBE_THAT(!counters.empty());
  std::ranges::fill(counters, 0);
  bridge::objc::SetterOf("name");  // Of this program, only runtime/ has counters.
  PROBE_THAT(std::ranges::any_of(counters, [](uint8_t counter) { return counter != 0; }));
}

void RunFuzzerProbe() {
  const std::string program = ProgramFolder() / "fuzzer_probe";
  execl(program.c_str(), program.c_str(), "-runs=1000", "-seed=1", "-detect_leaks=0",
        "-exact_artifact_path=/dev/null", nullptr);
  FailProbe(program + " to start");
}

// The two writes are in order, but only by way of the harness's hidden lock and a retain count.
void RaceBetweenQueues() {
  [[maybe_unused]] static volatile uint64_t shared;
  static Signal written;
  static Signal done;
  const id object = bridge::objc::SendToClass<"NSObject", "new">();
  bridge::objc::Retained::Retain(object);  // The first use of a selector would order the threads.
  const auto unseen = [](void (Signal::*step)(), Signal& signal) {
    const sanitizers::Unseen hidden;
    (signal.*step)();
  };
  StartOn(Thread::kBg1, [=] {
    unseen(&Signal::Wait, written);
    bridge::objc::Retained::Retain(object);
    shared = 2;
    unseen(&Signal::Raise, done);
  });
  StartOn(Thread::kBg2, [=] {
    shared = 1;
    bridge::objc::Retained::Retain(object);
    unseen(&Signal::Raise, written);
    pause();  // Or the other queue could be given this thread.
  });
  unseen(&Signal::Wait, done);
}

}  // namespace

std::vector<Probe> SanitizerProbes() {
  const bool sanitized = sanitizers::kSanitizer != "none";
  return {
      {"options", "a sanitizer takes the options that are built into a program",
       "stacks of aborts, exit codes and suppressions", std::abort, sanitized, "Sanitizer: ABRT"},
      {"program-lines", "a program's stack has files, lines and inlined frames",
       "readable reports, and IDs that match other machines'", ProgramHasLines, sanitized},
      {"library-lines", "a shared library's stack has files and lines",
       "telling a project's or a bridge's frames from ours", LibraryHasLines, sanitized},
      {"edges", "the linker marks the ends of the edge counters", "the search's view of coverage",
       EdgesAreCounted, sanitized},
      {"mutator", "libFuzzer finds a custom mutator and takes extra counters",
       "fuzzing with valid cases", RunFuzzerProbe},
      {"race", "TSan sees a race between dispatch queues that share an object",
       "finding races in `together` groups", RaceBetweenQueues, sanitizers::kSanitizer == "tsan",
       "ThreadSanitizer: data race"},
  };
}

}  // namespace bridgefuzz
