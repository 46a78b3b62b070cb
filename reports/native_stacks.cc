#include "reports/native_stacks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <ranges>
#include <tuple>

#include "base/files.h"
#include "base/text.h"
#include "reports/log_text.h"

namespace bridgefuzz {
namespace {

using CallKind = LedgerEntry::Kind;

// A finding must fit a screen.
constexpr size_t kMostShownStacks = 2;
constexpr size_t kMostShownFrames = 8;

// The binary may have been built in any checkout, on any machine.
std::optional<std::string> PathInRuntime(const std::string& file) {
  const size_t at = file.rfind("/runtime/");
  if (at == std::string::npos) return std::nullopt;
  const std::string path = file.substr(at + 1);
  const bool fits = std::ranges::count(path, '/') <= 2 || path.starts_with("runtime/include/");
  return fits ? std::optional(path) : std::nullopt;
}

// Nothing says where its sources are, but it is known whose are not its own.
bool IsOutsideBridges(const CodeLine& line, const std::string& prefix) {
  const auto in_path = [&](std::string_view part) { return Contains(line.file, part); };
  const auto in_name = [&](std::string_view start) { return line.function.starts_with(start); };
  constexpr std::array kOtherFolders = {
      "/fuzzers/fixtures/", "/objc_layer/",     "/compiler-rt/", "/include/c++/",
      "/include/node/",     "/node-addon-api/", "/nan/"};
  constexpr std::array kOtherNames = {"bridgefuzz::", "v8::", "node::", "std::", "_", "?"};
  if (!prefix.empty() && in_name(prefix)) return true;
  if (std::ranges::any_of(kOtherFolders, in_path)) return false;
  return !line.function.empty() && std::ranges::none_of(kOtherNames, in_name) &&
         (line.line > 0 || prefix.empty());
}

// "f(int) /src/a.cc:12:3 (module+0x1)" or "f(int) (/lib/module+0x1)"
CodeLine ParseCodeLine(std::string_view text) {
  text = Before(text, {" (BuildId"});
  if (Contains(text, "+0x")) text = text.substr(0, text.substr(0, text.rfind("+0x")).rfind(" ("));
  const size_t path = text.rfind(" /");
  const size_t colon = text.find(':', text.rfind('/'));
  if (path == std::string_view::npos || text.ends_with(')')) return {std::string(text), {}};
  CodeLine line = {std::string(text.substr(0, path)),
                   std::string(text.substr(0, colon).substr(path + 1))};
  if (colon != std::string_view::npos) {
    std::from_chars(text.data() + colon + 1, text.data() + text.size(), line.line);
  }
  return line;
}

bool IsInlinedHelper(const CodeLine& frame) {
  return frame.file.ends_with(".h") && !Contains(frame.function, "::");
}

void AddStack(std::vector<NativeStack>& stacks, std::string heading, std::vector<CodeLine> frames) {
  if (!std::ranges::all_of(frames, IsInlinedHelper)) std::erase_if(frames, IsInlinedHelper);
  frames.resize(std::min(frames.size(), kMostShownFrames));
  if (frames.empty() || stacks.size() == kMostShownStacks) return;
  if (std::ranges::count(stacks, frames, &NativeStack::frames) > 0) return;
  stacks.push_back({std::move(heading), std::move(frames)});
}

// Pairs each release of an object with the retain that it most likely gives up.
class Balance {
 public:
  Balance(const std::string& object, const std::vector<Step>& timeline) : timeline_(timeline) {
    for (size_t step = 0; step < timeline.size(); ++step) {
      for (size_t entry = 0; entry < timeline[step].ledger.size(); ++entry) {
        if (timeline[step].ledger[entry].object == object) Add({step, entry});
      }
    }
  }

  const LedgerEntry& At(CallPosition call) const { return timeline_[call.step].ledger[call.entry]; }

  std::vector<CallPosition> all;
  std::vector<CallPosition> retains;   // That nothing gave up. To make an object is to retain it.
  std::vector<CallPosition> releases;  // That gave up no retain of their own step.

 private:
  void Add(CallPosition call) {
    all.push_back(call);
    const CallKind kind = At(call).kind;
    if (kind == CallKind::kMade || kind == CallKind::kRetained) retains.push_back(call);
    if (kind != CallKind::kReleased) return;
    const auto likeliest =
        std::ranges::max_element(retains | std::views::reverse, {},
                                 [&](CallPosition retain) { return Likeness(retain, call); });
    if (retains.empty() || likeliest->step != call.step) releases.push_back(call);
    if (!retains.empty()) retains.erase(std::next(likeliest).base());
  }

  // A reference that is held for a moment is taken and given up under the same callers.
  std::tuple<bool, ptrdiff_t, ptrdiff_t> Likeness(CallPosition retain, CallPosition release) const {
    const std::vector<CodeLine>& taken = At(retain).native_stack;
    const std::vector<CodeLine>& given = At(release).native_stack;
    const ptrdiff_t shared = std::ranges::count_if(given, [&](const CodeLine& frame) {
      return std::ranges::count(taken, frame.function, &CodeLine::function) > 0;
    });
    const ptrdiff_t same_files = std::ranges::count_if(given, [&](const CodeLine& frame) {
      return std::ranges::count(taken, frame.file, &CodeLine::file) > 0;
    });
    return {taken.empty() == given.empty(), retain.step == release.step ? shared + 1 : 0,
            same_files};
  }

  const std::vector<Step>& timeline_;
};

// The model has named it already, from what it knows of the project's methods.
bool IsInTitle(const LedgerEntry& entry, const std::string& title) {
  return std::ranges::any_of(entry.native_stack, [&](const CodeLine& frame) {
    return Contains(
        title,
        fmt::format("({}:{})", std::filesystem::path(frame.file).filename().string(), frame.line));
  });
}

std::string DescribeCall(const Step& step, const LedgerEntry& entry) {
  const std::optional<std::string_view> action = After(step.text, " ");
  return fmt::format(
      "{} was {} on {}, {}", entry.object, LedgerEntry::kKindNames[static_cast<size_t>(entry.kind)],
      ThreadName(entry.thread), action ? fmt::format("by `{}`", Trim(*action)) : "in a group");
}

}  // namespace

std::optional<CodeLine> OwnLine(const CodeLine& line, const OwnCode& code) {
  const std::filesystem::path file = std::filesystem::path(line.file).lexically_normal();
  CodeLine own = {ShortFunctionName(line.function), file, line.line};
  // Of a function that is inlined, the debug information has only the last part of the name.
  const bool is_unnamed =
      line.function.starts_with("operator()") || Trim(own.function, "~").empty();
  if (is_unnamed && !line.file.empty()) own.function = "a lambda";
  if (std::ranges::count(code.sources, file) > 0) {
    own.file = Shorten(file, code.project_root);
    return own;
  }
  if (code.bridge_prefix && *code.bridge_prefix != "bridge::") {
    if (!IsOutsideBridges(own, *code.bridge_prefix)) return std::nullopt;
    if (!code.project_root.empty() && file.is_absolute())
      own.file = Shorten(file, code.project_root);
    return own;
  }
  const std::optional<std::string> in_runtime = PathInRuntime(own.file);
  if (!in_runtime) return std::nullopt;
  own.file = *in_runtime;
  return own;
}

bool IsProjects(const CodeLine& line, const OwnCode& code) {
  return std::ranges::count(code.sources, code.project_root / line.file) > 0;
}

std::vector<NativeStack> StacksInLog(std::string_view log, const OwnCode& code) {
  const std::vector<std::string_view> lines = Lines(log);
  std::vector<NativeStack> stacks;
  for (const StackTrace& stack : ParseStacks(lines, code)) {
    const std::string_view heading = Trim(stack.lines[0], " :");
    if (Contains(heading, " created by ") || heading.starts_with("Mutex ")) continue;
    std::vector<CodeLine> frames;
    for (const std::string_view line : stack.lines.subspan(1)) {
      if (auto own = OwnLine(ParseCodeLine(*FrameText(line)), code))
        frames.push_back(*std::move(own));
    }
    const bool has_heading =
        !heading.starts_with("==") && !heading.empty() && !Contains(heading, "runtime error");
    AddStack(stacks, has_heading ? std::string(heading) : "where it failed", std::move(frames));
  }
  return stacks;
}

std::vector<CallPosition> OffendingCalls(const Failure& failure,
                                         const std::vector<Step>& timeline) {
  if (failure.object.empty() || failure.excess == Failure::Excess::kNone) return {};
  const Balance balance(failure.object, timeline);
  const bool retained = failure.excess == Failure::Excess::kRetain;
  const CallKind kind = retained ? CallKind::kRetained : CallKind::kReleased;
  for (const CallPosition call : balance.all | std::views::reverse) {
    if (balance.At(call).kind == kind && IsInTitle(balance.At(call), failure.title)) return {call};
  }
  std::vector<CallPosition> calls = retained ? balance.retains : balance.releases;
  if (!retained) {
    // A -dealloc may come without a release, and an object may be made and lost in one step.
    if (!balance.all.empty() && balance.At(balance.all.back()).kind == CallKind::kDeallocated) {
      if (!calls.empty() && calls.back().step == balance.all.back().step) calls.pop_back();
      calls.push_back(balance.all.back());
    }
    std::erase_if(calls, [&](CallPosition call) { return !timeline[call.step].failed; });
  }
  std::ranges::reverse(calls);
  std::ranges::stable_partition(
      calls, [&](CallPosition call) { return !balance.At(call).native_stack.empty(); });
  return calls;
}

std::vector<NativeStack> StacksOfCalls(const Failure& failure, const std::vector<Step>& timeline) {
  const bool retained = failure.excess == Failure::Excess::kRetain;
  std::vector<NativeStack> stacks;
  for (const CallPosition call : OffendingCalls(failure, timeline)) {
    const Step& step = timeline[call.step];
    const LedgerEntry& entry = step.ledger[call.entry];
    AddStack(stacks, DescribeCall(step, entry) + (retained ? ", and no release matches that" : ""),
             entry.native_stack);
  }
  for (const Step& step : timeline | std::views::reverse) {
    for (const LedgerEntry& entry : step.ledger | std::views::reverse) {
      if (!stacks.empty() || entry.object != failure.object) continue;
      AddStack(stacks, "no call broke the rule; the last was when " + DescribeCall(step, entry),
               entry.native_stack);
    }
  }
  return stacks;
}

}  // namespace bridgefuzz
