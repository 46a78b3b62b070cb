#ifndef REPORTS_STACK_TRACE_H_
#define REPORTS_STACK_TRACE_H_

// The stacks in a sanitizer's report.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bridgefuzz {

// Whose frames tell one crash from another.
struct OwnCode {
  std::span<const std::filesystem::path> sources = {};  // A project's files.
  // Set for an outside bridge: how the names of its functions begin, or empty if that is unknown.
  std::optional<std::string> bridge_prefix = {};
  std::filesystem::path project_root = {};
};

inline constexpr size_t kSignatureFrames = 3;

struct StackFrame {
  bool in_project() const { return !place.empty(); }
  // "the project's Flush" or "bridge::Queue::Drain"
  std::string SignatureName() const;
  // "Flush (Cache.m:42)" or "bridge::Queue::Drain"
  std::string TitleName() const;

  std::string function;  // Without parameters or template arguments.
  std::string place;     // "Cache.m:42", if it is in a project's sources.
};
using Frames = std::vector<StackFrame>;  // The innermost comes first.

struct StackTrace {
  std::span<const std::string_view> lines;  // The first is its heading: "freed by thread T0 here:".
  Frames frames = {};
  // As the release a9673d6 read them, which IDs that it stored depend on. It had none of the
  // callers that project/allocation_callers.cc records, and could take a path for a function.
  Frames former_frames = {};
};

// Without parameters or template arguments. The symbol of a method stays as it is.
std::string ShortFunctionName(std::string_view symbol);

// A frame from its function on, if the line is one.
std::optional<std::string_view> FrameText(std::string_view line);

// Those of the report that begins at the first line.
std::vector<StackTrace> ParseStacks(std::span<const std::string_view> lines, const OwnCode& code);

// The few frames that tell this stack's bug from others: the project's innermost, or up to `limit`
// of the bridge's.
Frames TellingFrames(Frames frames, size_t limit, const OwnCode& code);

// "heap-use-after-free / bridge::Visit < bridge::Queue::Drain"
std::string Signature(std::string_view kind, const Frames& frames);

// The innermost frame that a project's author wrote, or null.
const StackFrame* ProjectFrame(const Frames& frames);

// " /src/A.m:4:2" becomes " (A.m:4)", for each of the project's sources.
std::string WithShortPlaces(std::string_view text, const OwnCode& code);

// Rewrites each stack that has recorded callers as one that a reader expects.
std::string WithCallersInOrder(std::string_view log);

}  // namespace bridgefuzz

#endif  // REPORTS_STACK_TRACE_H_
