#include "supervisor/triage/debugger.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/printer.h"
#include "reports/native_stacks.h"
#include "supervisor/session/replayer.h"
#include "supervisor/triage/code_map.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

struct Stop {
  std::vector<std::string> flags;  // Of replay_cases.
  std::string description;
};

Stop StopAtCall(const std::vector<Step>& timeline, CallPosition position) {
  const LedgerEntry& call = timeline[position.step].ledger[position.entry];
  int ordinal = 0;
  for (size_t step = 0; step <= position.step; ++step) {
    for (const LedgerEntry& entry : timeline[step].ledger) {
      ordinal += entry.object == call.object && entry.kind == call.kind;
      if (&entry == &call) break;
    }
  }
  const std::string_view kind = LedgerEntry::kKindNames[static_cast<size_t>(call.kind)];
  return {
      {fmt::format("--stop-at-call={}:{}:{}", call.object, kind, ordinal)},
      fmt::format("as {} is {} in `{}`", call.object, kind, Trim(timeline[position.step].text))};
}

Stop ChooseStop(Session& session, const Variant& variant, Attempt attempt) {
  if (!attempt.failure) return {{}, "nowhere, unless the case fails this time"};
  const CheckName& check = attempt.failure->check;
  if (attempt.at_exit) return {{}, "only at a crash, since this case fails as the process ends"};
  if (check == Check::kSanitizer || check == Check::kCrash || check == Check::kHang ||
      attempt.timeline.empty()) {
    return {{}, "at the failure"};
  }
  if (!attempt.failure->object.empty()) {
    CodeMap(session, variant).NameCallers(attempt.timeline, attempt.failure->object);
  }
  const std::vector<CallPosition> calls = OffendingCalls(*attempt.failure, attempt.timeline);
  if (!calls.empty()) return StopAtCall(attempt.timeline, calls[0]);
  auto step = std::ranges::find(attempt.timeline, true, &Step::failed);
  if (step == attempt.timeline.end()) --step;
  return {
      {fmt::format("--stop-at-step={}", step - attempt.timeline.begin() + 1)},
      fmt::format("before `{}`, as no one call broke the rule; --trace gives suspects to break at",
                  Trim(step->text))};
}

}  // namespace

int Debug(Session& session, const Variant& variant, std::vector<Case> cases) {
  if (variant.outside()) {
    throw InputError("--debugger is for the built-in bridge; an outside one prints its own stacks");
  }
  const std::filesystem::path gdb = FindProgram("gdb");
  const std::filesystem::path lldb = FindProgram("lldb");
  if (gdb.empty() && lldb.empty()) throw HarnessError("--debugger needs gdb or lldb on PATH");

  const Attempt attempt = Replayer(session, variant).RunAlone(cases);
  cases.resize(attempt.cases);
  auto [arguments, description] = ChooseStop(session, variant, attempt);
  if (attempt.failure) Note(fmt::format("{}: {}", attempt.failure->check, attempt.failure->title));
  Note("the debugger stops " + description);

  const ScratchFolder scratch;
  for (size_t i = 0; i < cases.size(); ++i) {
    arguments.push_back(scratch.path() / fmt::format("{}.case", i + 1));
    WriteFile(arguments.back(), PrintCase(cases[i]));
  }
  Launch launch = session.binaries().LaunchOf(variant, kReplayBinary, arguments);
  // A sanitizer's report then ends in a signal, at which the debugger stops. LSan cannot work in a
  // traced process.
  launch.environment["ASAN_OPTIONS"] += ":abort_on_error=1:detect_leaks=0";
  launch.environment["TSAN_OPTIONS"] += ":abort_on_error=1";
  const bool use_lldb = gdb.empty() || (!lldb.empty() && OperatingSystem() == "macOS");
  const std::vector<std::string> prefix =
      use_lldb ? std::vector<std::string>{lldb, "--one-line", "run", "--"}
               : std::vector<std::string>{gdb, "--quiet", "-ex", "run", "--args"};
  launch.arguments.insert(launch.arguments.begin(), prefix.begin(), prefix.end());
  return Process(launch, Process::Wiring::kInherited).WaitThroughInterrupts() == 0 ? 0 : 3;
}

}  // namespace bridgefuzz
