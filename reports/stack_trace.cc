#include "reports/stack_trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "reports/log_text.h"

namespace bridgefuzz {
namespace {

// project/allocation_callers.cc gives an allocation a stack of three parts: its own frames, the
// project's, and after a frame that marks their end, what ASan had found by itself.
constexpr std::string_view kRecorder = "RecordAllocationCallers";
constexpr std::string_view kEndOfCallers = "EndOfAllocationCallers";

// Stored IDs are made of the names of frames, so a signature keeps the second of each pair.
constexpr auto kRenamed = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"bridge::RetainTable::", "bridge::RetainLedger::"},
    {"bridge::CallWithFloats", "bridge::Signature::Call"},
});

// "void a::(anonymous namespace)::F<int>(char)::$_0::operator()() const a.cc:1" gives "a::F".
std::string FunctionName(std::string_view frame) {
  if (frame.starts_with("-[") || frame.starts_with("+[")) {
    return std::string(frame.substr(0, frame.find(']') + 1));
  }
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  const bool has_parameters =
      Contains(Before(frame, {" (/", "+0x"}).substr(0, frame.rfind(" (")), "(");
  std::string name;
  for (int depth = 0; !frame.empty(); frame.remove_prefix(1)) {
    while (frame.starts_with(kAnonymous)) frame.remove_prefix(kAnonymous.size());
    const char letter = frame.empty() ? '(' : frame.front();
    if (letter == '<' || letter == '>') {
      depth = std::max(0, depth + (letter == '<' ? 1 : -1));
    } else if (frame.empty() || (depth == 0 && (letter == '(' || letter == '['))) {
      break;
    } else if (depth == 0 && letter == ' ') {
      if (!has_parameters || name.ends_with("operator")) break;
      name.clear();  // That was the return type.
    } else if (depth == 0) {
      name += letter;
    }
  }
  return name;
}

// On macOS the name of a method's block has the method's in it: "__9-[A run]_block_invoke".
bool IsMethodOrItsBlock(std::string_view name) {
  return Contains(name, "-[") || Contains(name, "+[");
}

StackFrame ParseFrame(std::string_view text, const OwnCode& code) {
  for (const std::filesystem::path& source : code.sources) {
    const std::string path = " " + source.string() + ":";
    const std::optional<std::string_view> position = After(text, path);
    if (!position) continue;
    return {ShortFunctionName(Before(text, {path})),
            fmt::format("{}:{}", source.filename().string(), Before(*position, {":", " "}))};
  }
  return {FunctionName(text), {}};
}

void Append(Frames& frames, StackFrame frame) {
  // It only passes each call on, and says nothing of the bug.
  if (frame.function.starts_with("bridgefuzz::BuiltinRun::")) return;
  // Stored IDs name the two functions that this one is a shortcut for.
  if (frame.function == "bridge::SendInRegisters" && !frames.empty() &&
      frames.back().function.starts_with("bridge::CallWith")) {
    frames.push_back({"bridge::NativeCall::Invoke", {}});
    frame.function = "bridge::Send";
  }
  if (!frame.function.empty() || frame.in_project()) frames.push_back(std::move(frame));
}

using LogLines = std::span<const std::string_view>;

// The lines of one stack, apart.
struct StackParts {
  LogLines callers;
  LogLines found;
};

StackParts Split(LogLines stack) {
  const auto end = std::ranges::find_if(
      stack, [](std::string_view line) { return Contains(line, kEndOfCallers); });
  if (end == stack.end()) return {{}, stack};
  auto begin = end;
  while (begin != stack.begin() && !Contains(begin[-1], kRecorder)) --begin;
  return {{begin, end}, {end + 1, stack.end()}};
}

// How many of the first lines are one stack.
size_t StackLength(LogLines lines) {
  size_t length = 0;
  while (length < lines.size() && FrameText(lines[length]) &&
         (length == 0 || !Trim(lines[length]).starts_with("#0 "))) {
    ++length;
  }
  return length;
}

}  // namespace

std::string StackFrame::SignatureName() const {
  if (in_project()) return "the project's " + function;
  for (const auto& [now, stored] : kRenamed) {
    if (function.starts_with(now)) return std::string(stored) + function.substr(now.size());
  }
  return function;
}

std::string StackFrame::TitleName() const {
  return in_project() ? fmt::format("{} ({})", function, place) : function;
}

std::string ShortFunctionName(std::string_view symbol) {
  return IsMethodOrItsBlock(symbol) ? std::string(symbol) : FunctionName(symbol);
}

// ASan writes "#1 0x55d0 in f() a.cc:1", and TSan "#1 f() a.cc:1 (module+0x1)".
std::optional<std::string_view> FrameText(std::string_view line) {
  if (!line.starts_with(' ')) return std::nullopt;
  line = Trim(line);
  if (line.size() < 3 || line[0] != '#' || !std::isdigit(line[1])) return std::nullopt;
  line = After(line, " ").value_or("");
  return line.starts_with("0x") ? After(line, " in ").value_or("") : line;
}

std::vector<StackTrace> ParseStacks(LogLines lines, const OwnCode& code) {
  std::vector<StackTrace> stacks;
  for (size_t i = 1; i < lines.size() && !lines[i].starts_with("SUMMARY: ");) {
    const size_t length = StackLength(lines.subspan(i));
    // Another thread's output may have come between two frames.
    if (length > 0 && (stacks.empty() || Trim(lines[i]).starts_with("#0 "))) {
      stacks.push_back({lines.subspan(i - 1, 1 + length)});
    }
    const auto [callers, found] = Split(lines.subspan(i, length));
    for (const std::string_view line : callers.empty() ? found : callers) {
      Append(stacks.back().frames, ParseFrame(*FrameText(line), code));
    }
    // Callers may all be in a header, or in the hooks that are linked into the project's library.
    const bool keeps_found = !callers.empty() && ProjectFrame(stacks.back().frames) == nullptr;
    if (keeps_found) stacks.back().frames.clear();
    for (const std::string_view line : found) {
      const StackFrame frame = ParseFrame(*FrameText(line), code);
      if (keeps_found) Append(stacks.back().frames, frame);
      Append(stacks.back().former_frames, {FunctionName(*FrameText(line)), frame.place});
    }
    i += std::max<size_t>(length, 1);
  }
  return stacks;
}

// The bridge's frames tell bugs apart best. Those of V8 and the standard library differ between
// engines and platforms, so they count only if there is nothing else.
Frames TellingFrames(Frames frames, size_t limit, const OwnCode& code) {
  std::vector<std::string_view> preferred = {"bridge::", "bridgefuzz::", "sanitizers::", ""};
  if (code.bridge_prefix) {
    preferred = {*code.bridge_prefix, ""};
    // The fixtures' frames, and those without a name, say nothing of an outside bridge's bug.
    std::erase_if(frames, [](const StackFrame& frame) {
      return frame.function.starts_with("bridgefuzz::") || frame.function == "?";
    });
  }
  // The innermost of the project's own frames is its bug, whichever way the bridge came there.
  const auto innermost = std::ranges::find_if(frames, [](const StackFrame& frame) {
    return frame.in_project() || frame.function.starts_with("bridge::");
  });
  if (innermost != frames.end() && innermost->in_project()) return {*innermost};

  Frames telling;
  for (const std::string_view prefix : preferred) {
    for (const StackFrame& frame : frames) {
      const std::string name = frame.SignatureName();
      if (telling.size() < limit && name.starts_with(prefix) && !name.starts_with("__") &&
          std::ranges::count(telling, name, &StackFrame::SignatureName) == 0) {
        telling.push_back(frame);
      }
    }
    if (!telling.empty()) break;
  }
  return telling;
}

std::string Signature(std::string_view kind, const Frames& frames) {
  std::vector<std::string> names;
  for (const StackFrame& frame : frames) names.push_back(frame.SignatureName());
  return fmt::format("{} / {}", kind, fmt::join(names, " < "));
}

const StackFrame* ProjectFrame(const Frames& frames) {
  const StackFrame* helper = nullptr;
  for (const StackFrame& frame : frames) {
    if (!frame.in_project()) continue;
    // The compiler writes these, to copy and destroy what a block has captured.
    if (!Contains(frame.function, "_helper_block_") && !Contains(frame.function, "_Block_byref_")) {
      return &frame;
    }
    if (helper == nullptr) helper = &frame;
  }
  return helper;
}

std::string WithShortPlaces(std::string_view text, const OwnCode& code) {
  std::string shortened(text);
  for (const std::filesystem::path& source : code.sources) {
    const std::string path = " " + source.string() + ":";
    for (size_t at = 0; (at = shortened.find(path, at)) != std::string::npos; ++at) {
      std::string_view position = std::string_view(shortened).substr(at + path.size());
      position = Trim(position.substr(0, position.find_first_not_of("0123456789:")), ":");
      shortened.replace(
          at, path.size() + position.size(),
          fmt::format(" ({}:{})", source.filename().string(), Before(position, {":"})));
    }
  }
  return shortened;
}

std::string WithCallersInOrder(std::string_view log) {
  if (!Contains(log, kEndOfCallers)) return std::string(log);
  constexpr size_t kAllocatorAndItsCaller = 2;
  const std::vector<std::string_view> lines = Lines(log);
  std::string text;
  for (LogLines rest = lines; !rest.empty();) {
    const LogLines stack = rest.first(std::max<size_t>(StackLength(rest), 1));
    rest = rest.subspan(stack.size());
    const auto [callers, found] = Split(stack);
    if (callers.empty()) {
      text += fmt::format("{}\n", fmt::join(stack, "\n"));
      continue;
    }
    const auto unnumbered = [](std::string_view line) { return *After(Trim(line), " "); };
    std::vector<std::string_view> frames;
    for (const std::string_view line :
         found.first(std::min(found.size(), kAllocatorAndItsCaller))) {
      if (unnumbered(line) != unnumbered(callers[0])) frames.push_back(unnumbered(line));
    }
    for (const std::string_view line : callers) frames.push_back(unnumbered(line));
    for (size_t i = 0; i < frames.size(); ++i) text += fmt::format("    #{} {}\n", i, frames[i]);
  }
  return text;
}

}  // namespace bridgefuzz
