#include "supervisor/suites/off_main_record.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>

#include "base/files.h"
#include "base/text.h"

namespace bridgefuzz {

std::vector<LoggedFailure> ReadOffMainRecord(const std::filesystem::path& file,
                                             const LogReader& reader) {
  if (!std::filesystem::exists(file)) return {};
  const std::string text = ReadFile(file);
  const std::vector<std::string_view> lines = Lines(text);
  std::vector<LoggedFailure> failures;
  for (auto cls = lines.begin(), end = cls; cls != lines.end(); cls = end) {
    end = std::find_if_not(cls + 1, lines.end(), [](auto line) { return line.starts_with(' '); });
    std::string title =
        fmt::format("a main-thread-only {} was deallocated on a background thread", *cls);
    const std::string log = fmt::format("{}:\n{}\n", title, fmt::join(cls + 1, end, "\n"));
    Frames frames;
    for (const StackTrace& stack : ParseStacks({cls, end}, reader.own_code())) {
      frames.insert(frames.end(), stack.frames.begin(), stack.frames.end());
    }
    if (const StackFrame* own = ProjectFrame(frames)) title += ", in " + own->TitleName();
    failures.push_back({{.check = Check::kDeallocThread,
                         .title = reader.Title(title),
                         .signature = fmt::format("main-thread-only {} died elsewhere", *cls),
                         .expected = "deallocated on main"},
                        reader.Log(log)});
  }
  return failures;
}

}  // namespace bridgefuzz
