#include "reports/sanitizer_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.h"
#include "reports/leak_log.h"
#include "reports/log_text.h"

namespace bridgefuzz {
namespace {

// UBSan's message is its kind, up to the first value or type.
std::string UndefinedBehaviourKind(std::string_view message) {
  if (Contains(message, " is outside the range of")) return "number outside the range of its type";
  return std::string(Trim(message.substr(0, message.find_first_of(":'0123456789")), " -"));
}

struct Opening {
  Check check;
  std::string kind;
  std::string_view message = {};  // If it says more than the kind.
};

std::optional<Opening> ParseOpening(std::string_view line) {
  if (const auto message = After(line, ": runtime error: ")) {
    return Opening{Check::kSanitizer, UndefinedBehaviourKind(*message), *message};
  }
  if (Contains(line, "Fatal JavaScript out of memory") || Contains(line, "Fatal javascript OOM") ||
      Contains(line, "hard rss limit exhausted")) {
    return Opening{Check::kCrash, "out of memory"};
  }
  for (const std::string_view marker :
       {"ERROR: AddressSanitizer: ", "ERROR: ThreadSanitizer: ", "WARNING: ThreadSanitizer: ",
        "ERROR: libFuzzer: ", "ERROR: bridgefuzz: "}) {
    const auto message = After(line, marker);
    if (!message) continue;
    const std::string kind(
        Trim(Before(*message, {" on 0x", " on address", " on unknown", " (", ":", " after "})));
    if (Contains(kind, "out-of-memory") || Contains(kind, "out of memory") ||
        Contains(kind, "allocation size")) {
      return Opening{Check::kCrash, "out of memory"};
    }
    if (kind == "timeout") return Opening{Check::kHang, kind};
    if (kind == "SEGV" || kind == "BUS") return Opening{Check::kCrash, "bad memory access"};
    if (kind == "ABRT" || kind == "ILL" || kind == "TRAP" || kind == "deadly signal") {
      return Opening{Check::kCrash, "abort"};
    }
    return Opening{kind == "FPE" || kind == "stack-overflow" ? Check::kCrash : Check::kSanitizer,
                   kind};
  }
  return std::nullopt;
}

// What an assertion printed before it aborted.
std::string_view LastWords(std::span<const std::string_view> lines) {
  lines = lines.last(std::min<size_t>(lines.size(), 60));
  for (size_t i = lines.size(); i-- > 0;) {
    // V8 gives its reason on the next line, and then a stack with V8_Fatal in it.
    if (lines[i].starts_with("# Fatal error in") && i + 1 < lines.size())
      return Trim(lines[i + 1], " #").substr(0, 200);
    if (lines[i].starts_with("    ") || lines[i].starts_with('\t')) continue;
    // On macOS this follows Foundation's own line, which has the exception's name and reason.
    if (lines[i].ends_with("uncaught exception of type NSException")) continue;
    // The C++ library's own begin with a long path and a longer name.
    if (const size_t at = lines[i].find("Assertion '"); at != std::string_view::npos)
      return lines[i].substr(at, 200);
    const std::string line = Lowercase(lines[i]);
    if (Contains(line, "check failed") || Contains(line, "assert") || Contains(line, "fatal") ||
        Contains(line, "uncaught")) {
      return Trim(lines[i], " #").substr(0, 200);
    }
  }
  return {};
}

// "bridge::Visit", "Flush (Cache.m:42)", or the one called from the other.
std::string NameCulprit(const Frames& frames, const OwnCode& code) {
  const Frames telling = TellingFrames(frames, 1, code);
  const StackFrame* own = ProjectFrame(frames);
  if (own == nullptr) return telling.empty() ? "" : telling[0].TitleName();
  if (telling[0].in_project()) return own->TitleName();
  return fmt::format("{}, called from {}", telling[0].TitleName(), own->TitleName());
}

// For a report whose first stack has nothing of the project: "; freed in Flush (Cache.m:42)".
std::string NameAccomplice(std::span<const StackTrace> stacks) {
  for (const StackTrace& stack : stacks) {
    const StackFrame* own = ProjectFrame(stack.frames);
    if (own == nullptr) continue;
    const std::string_view heading = stack.lines[0];
    return fmt::format("; {} {}",
                       Contains(heading, "freed by")       ? "freed in"
                       : Contains(heading, "allocated by") ? "allocated in"
                                                           : "see",
                       own->TitleName());
  }
  return {};
}

// `sign` makes a signature of one or the other member of the stacks.
Failure WithSignatures(Check check, std::string title, const auto& sign) {
  Failure failure{check, std::move(title), sign(&StackTrace::frames), {}};
  const std::string former = sign(&StackTrace::former_frames);
  if (former != failure.signature) failure.former_signature = former;
  return failure;
}

// Either access may be the one that TSan sees second, so the order is that of the names.
Failure ExplainRace(const Opening& opening, std::span<const StackTrace> stacks,
                    const OwnCode& code) {
  const auto sign = [&](Frames StackTrace::* frames) {
    Frames sides;
    for (const StackTrace& stack : stacks.first(2)) {
      for (const StackFrame& frame : TellingFrames(stack.*frames, 1, code)) sides.push_back(frame);
    }
    std::ranges::sort(sides, {}, &StackFrame::SignatureName);
    return Signature(opening.kind, sides);
  };
  std::vector<std::string> sides = {NameCulprit(stacks[0].frames, code),
                                    NameCulprit(stacks[1].frames, code)};
  std::erase(sides, "");
  std::ranges::sort(sides);
  std::string title = fmt::format("{} between {}", opening.kind, fmt::join(sides, " and "));
  if (ProjectFrame(stacks[0].frames) == nullptr && ProjectFrame(stacks[1].frames) == nullptr) {
    title += NameAccomplice(stacks);
  }
  return WithSignatures(opening.check, title, sign);
}

Failure ExplainReport(const Opening& opening, std::span<const StackTrace> stacks,
                      std::string_view last_words, const OwnCode& code) {
  const StackTrace first = stacks.empty() ? StackTrace() : stacks[0];
  // Memory may run out anywhere. A failed assertion is one broken rule, whoever the caller is.
  const bool has_place = opening.kind != "out of memory";
  const size_t limit = Contains(last_words, "Assertion") ? 1 : kSignatureFrames;
  const auto sign = [&](Frames StackTrace::* frames) {
    return Signature(opening.kind,
                     has_place ? TellingFrames(first.*frames, limit, code) : Frames());
  };

  std::string title(!last_words.empty()        ? last_words
                    : !opening.message.empty() ? opening.message
                                               : opening.kind);
  const bool in_project = ProjectFrame(first.frames) != nullptr;
  const std::string culprit = NameCulprit(first.frames, code);
  if (in_project || (has_place && last_words.empty() && !culprit.empty())) {
    title += (title == opening.kind ? " in " : ", in ") + culprit;
  }
  if (!in_project) title += NameAccomplice(stacks);
  return WithSignatures(opening.check, title, sign);
}

}  // namespace

std::optional<Failure> ParseSanitizerLog(std::string_view log, const OwnCode& code) {
  const std::vector<std::string_view> lines = Lines(log);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (OpensLeakReport(lines[i])) return ParseLeaks(log, code).front().failure;
    const std::optional<Opening> opening = ParseOpening(lines[i]);
    if (!opening) continue;
    const std::vector<StackTrace> stacks = ParseStacks(std::span(lines).subspan(i), code);
    if (opening->kind == "data race" && stacks.size() >= 2) {
      return ExplainRace(*opening, stacks, code);
    }
    return ExplainReport(*opening, stacks,
                         opening->kind == "abort" ? LastWords(std::span(lines).first(i)) : "",
                         code);
  }
  return std::nullopt;
}

Failure ExplainDeath(std::string_view log, int status, const OwnCode& code) {
  if (std::optional<Failure> reported = ParseSanitizerLog(log, code)) return *reported;
  constexpr int kSignalBase = 128;
  const std::string cause = status > kSignalBase
                                ? fmt::format("the process died of signal {}", status - kSignalBase)
                                : fmt::format("the process exited with code {}", status);
  const std::string_view words = LastWords(Lines(log));
  return {.check = Check::kCrash,
          .title = words.empty() ? cause : fmt::format("{}: {}", cause, words),
          .signature = cause,
          .expected = {}};
}

bool HasFrameWithLine(std::string_view log, std::string_view file) {
  const std::string marker = fmt::format("/{}:", file);
  return std::ranges::any_of(Lines(log), [&marker](std::string_view line) {
    const std::string_view place =
        Before(After(FrameText(line).value_or(""), marker).value_or(""), {" "});
    // A template's name may have "(lambda at f.cc:7:3)" in it, with or without debug information.
    return !place.empty() && place[0] != '0' && Trim(place, "0123456789:").empty();
  });
}

std::string WithoutFuzzerChatter(std::string_view log) {
  std::string kept;
  for (const std::string_view line : Lines(log)) {
    const bool chatter = (line.starts_with('#') && Contains(line, " exec/s: ")) ||
                         line.starts_with("INFO: ") || line.starts_with("\tNEW_FUNC") ||
                         line.starts_with("WARNING: no interesting inputs") ||
                         line.starts_with("This may also happen if the target rejected");
    if (!chatter) kept.append(line).append("\n");
  }
  return kept;
}

}  // namespace bridgefuzz
