#include "reports/leak_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "reports/log_text.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kLeakKind = "memory leak";

// The project's functions that led to the allocation, each once. None if the bridge made it.
Frames ProjectFunctions(const Frames& frames) {
  Frames functions;
  for (const StackFrame& frame : frames) {
    if (frame.function.starts_with("bridge::") && !frame.in_project()) break;
    if (frame.in_project() &&
        std::ranges::count(functions, frame.function, &StackFrame::function) == 0) {
      functions.push_back(frame);
    }
  }
  return functions;
}

class LeakList {
 public:
  LeakList(std::string preamble, const OwnCode& code)
      : preamble_(std::move(preamble)), code_(code) {}

  void AddDirect(const StackTrace& stack) {
    Frames functions = ProjectFunctions(stack.frames);
    if (functions.empty()) {
      const Frames telling = TellingFrames(stack.frames, kSignatureFrames, code_);
      // What a library allocates for the project had such a stack too. To accept this leak must not
      // accept those by their former ID.
      const bool in_library =
          !code_.sources.empty() && (telling.empty() || !telling[0].function.starts_with("bridge"));
      in_library ? Add(stack, {}, " in a library, with no caller in the project")
                 : Add(stack, telling, "");
      return;
    }
    const std::string entry = functions.back().function;
    // Callers count too, since unrelated leaks may share a function that allocates.
    functions.resize(std::min(functions.size(), kSignatureFrames));
    by_entry_.try_emplace(entry, Add(stack, functions, ""));
  }

  // After all direct ones. False if it is not the project's.
  bool AddIndirect(const StackTrace& stack) {
    const Frames functions = ProjectFunctions(stack.frames);
    if (functions.empty()) return false;
    const StackFrame& entry = functions.back();
    if (const auto explained = by_entry_.find(entry.function); explained != by_entry_.end()) {
      AddToLog(explained->second, stack);
    } else {
      by_entry_[entry.function] = Add(stack, {entry}, ", held by a cycle or by another leak");
    }
    return true;
  }

  void AddRemaining(const StackTrace& stack) {
    leaks_.empty() ? AddDirect(stack) : AddToLog(0, stack);
  }

  std::vector<LoggedFailure> Take() && { return std::move(leaks_); }

 private:
  size_t Add(const StackTrace& stack, const Frames& frames, std::string_view remark) {
    const std::string signature = Signature(kLeakKind, frames);
    const size_t index = std::ranges::find(leaks_, signature, SignatureOf) - leaks_.begin();
    if (index == leaks_.size()) {
      std::string title(kLeakKind);
      if (!frames.empty()) title += " in " + frames[0].TitleName();
      for (size_t i = 1; i < frames.size() && frames[i].in_project(); ++i) {
        title += ", called from " + frames[i].TitleName();
      }
      Failure failure{Check::kSanitizer, title.append(remark), signature, {}};
      const std::string former =
          Signature(kLeakKind, TellingFrames(stack.former_frames, kSignatureFrames, code_));
      if (former != signature) failure.former_signature = former;
      leaks_.push_back({std::move(failure), preamble_});
    }
    AddToLog(index, stack);
    return index;
  }

  void AddToLog(size_t index, const StackTrace& stack) {
    leaks_[index].log += fmt::format("\n{}\n", fmt::join(stack.lines, "\n"));
  }

  static const std::string& SignatureOf(const LoggedFailure& leak) {
    return leak.failure.signature;
  }

  const std::string preamble_;
  const OwnCode& code_;
  std::vector<LoggedFailure> leaks_;
  std::map<std::string, size_t> by_entry_;  // By the outermost of the project's functions.
};

}  // namespace

bool OpensLeakReport(std::string_view line) {
  return Contains(line, "ERROR: LeakSanitizer: detected");
}

std::vector<LoggedFailure> ParseLeaks(std::string_view log, const OwnCode& code) {
  const std::vector<std::string_view> lines = Lines(log);
  const auto opening = std::ranges::find_if(lines, OpensLeakReport);
  if (opening == lines.end()) return {};

  LeakList list(fmt::format("{}\n", fmt::join(lines.begin(), opening + 1, "\n")), code);
  std::vector<const StackTrace*> indirect;
  const std::vector<StackTrace> stacks = ParseStacks({opening, lines.end()}, code);
  for (const StackTrace& stack : stacks) {
    Contains(stack.lines[0], "Indirect leak") ? indirect.push_back(&stack) : list.AddDirect(stack);
  }
  std::vector<const StackTrace*> remaining;
  for (const StackTrace* stack : indirect) {
    if (!list.AddIndirect(*stack)) remaining.push_back(stack);
  }
  for (const StackTrace* stack : remaining) list.AddRemaining(*stack);
  if (stacks.empty()) list.AddDirect({});
  return std::move(list).Take();
}

bool IsMemoryLeak(const Failure& failure) {
  return failure.check == Check::kSanitizer && failure.signature.starts_with(kLeakKind);
}

}  // namespace bridgefuzz
