#include "reports/source_lines.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostSourceLines = 8;

// What comes before a `:LINE`, from the start of its line of text.
struct Mention {
  std::string_view before;
  int line = 0;
};

std::vector<Mention> MentionsIn(std::string_view text) {
  std::vector<Mention> mentions;
  for (const std::string_view row : Lines(text)) {
    for (size_t at = 0; (at = row.find(':', at)) != std::string_view::npos; ++at) {
      int line = 0;
      std::from_chars(row.data() + at + 1, row.data() + row.size(), line);
      if (line > 0) mentions.push_back({row.substr(0, at), line});
    }
  }
  return mentions;
}

void AddLine(const fs::path& file, int line, const OwnFiles& own, std::vector<SourceLine>& lines) {
  std::error_code too_long;
  if (line <= 0 || !IsInside(file, own.root) || !fs::is_regular_file(file, too_long)) return;
  if (!own.left_out.empty() && IsInside(file, own.left_out)) return;
  if (lines.size() < kMostSourceLines) AddOnce(lines, {file.lexically_relative(own.root), line});
}

// A path may have any character, so only its known beginning tells where it starts.
void AddByPath(const Mention& mention, const OwnFiles& own, std::vector<SourceLine>& lines) {
  const std::string root = own.root / "";
  for (size_t at = 0; (at = mention.before.find(root, at)) != std::string_view::npos; ++at) {
    AddLine(fs::path(mention.before.substr(at)).lexically_normal(), mention.line, own, lines);
  }
}

bool EndsWithName(std::string_view text, const std::string& name) {
  return text == name || text.ends_with(" " + name) || text.ends_with("(" + name) ||
         text.ends_with("/" + name);
}

// Of two sources with one name, it is the one that the log has with that line.
void AddByName(const Mention& mention, std::string_view log, const OwnFiles& own,
               std::vector<SourceLine>& lines) {
  std::vector<fs::path> named;
  for (const fs::path& source : own.sources) {
    if (EndsWithName(mention.before, source.filename())) named.push_back(source);
  }
  for (const fs::path& source : named) {
    const std::string whole = source.string() + ":" + std::to_string(mention.line);
    if (named.size() == 1 || log.find(whole) != std::string_view::npos)
      AddLine(source, mention.line, own, lines);
  }
}

}  // namespace

std::vector<SourceLine> FindSourceLines(const Finding& finding, const OwnFiles& own) {
  std::vector<SourceLine> lines;
  for (const Mention& mention : MentionsIn(finding.failure.title)) {
    const size_t before = lines.size();
    AddByPath(mention, own, lines);
    if (lines.size() == before) AddByName(mention, finding.log, own, lines);
  }
  for (const Mention& mention : MentionsIn(finding.log)) AddByPath(mention, own, lines);
  for (const NativeStack& stack : finding.stacks) {
    for (const CodeLine& frame : stack.frames)
      AddLine(own.root / frame.file, frame.line, own, lines);
  }
  for (const SuspectLine& suspect : finding.suspects) {
    AddLine(own.root / suspect.place.file, suspect.place.line, own, lines);
  }
  return lines;
}

}  // namespace bridgefuzz
