#include "supervisor/ci/ci_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/ci/workflow.h"
#include "supervisor/git.h"
#include "supervisor/project_file.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

std::string ReadIgnoreFile(const fs::path& file) {
  CheckOutputFile(file);
  std::string text = fs::exists(file) ? ReadFile(file) : "";
  if (text.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{} is UTF-16, or not text, so git cannot read it either; save it as UTF-8",
                    Shorten(file).string()));
  }
  return text;
}

// Adds the rules that `text`, which the file holds, lacks.
void ExtendIgnoreFile(const fs::path& file, const std::string& text,
                      const std::vector<std::string>& rules) {
  const std::string_view newline = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  const std::vector<std::string_view> present = Lines(text);
  std::string added;
  for (const std::string& rule : rules) {
    if (std::ranges::count(present, rule) == 0) added.append(rule).append(newline);
  }
  if (added.empty()) return;
  std::string whole = text;
  if (!whole.empty() && !whole.ends_with('\n')) whole += newline;
  whole += fmt::format("# The results of bridgefuzz, and the copy of it that CI runs{}", newline);
  WriteFile(fs::weakly_canonical(file), whole + added);
  Print(fmt::format("{} {}", text.empty() ? "wrote" : "added to", Shorten(file).string()));
}

}  // namespace

int WriteWithCiFiles(const Options& options,
                     const std::function<int(const Options&)>& write_project) {
  if (!options.ci) {
    if (!options.source.empty()) throw InputError("--source goes with --ci");
    return write_project(options);
  }
  if (options.operands.size() > 1) throw InputError("give one folder, or none for this one");
  const fs::path given = fs::absolute(options.operands.empty() ? "." : options.operands[0]);
  const fs::path folder = (fs::weakly_canonical(given) / "").parent_path();
  const fs::path repository = RepositoryRoot(folder);
  const fs::path relative = folder.lexically_relative(repository);
  const fs::path workflow = repository / ".github/workflows" / (WorkflowName(relative) + ".yml");

  // All that can be refused without the project is refused before anything is written.
  const ToolSource source = ChooseToolSource(options.source, repository);
  CheckWorkflowText(source.place + source.commit, false);
  CheckWorkflowText(relative, true);
  if (fs::exists(fs::symlink_status(workflow))) {
    throw InputError(Shorten(workflow).string() +
                     " exists already, so nothing was written; delete it to have a new one");
  }
  CheckOutputFile(workflow);
  const std::string ignored = ReadIgnoreFile(repository / ".gitignore");

  if (!fs::exists(folder / kProjectFileName) || !options.from.empty() || options.new_bridge) {
    if (const int code = write_project(options); code != 0) return code;
  }
  OpenProject(Shorten(folder / kProjectFileName));
  WriteFile(workflow, RenderWorkflow(CurrentProject(), repository, source));
  Print("wrote " + Shorten(workflow).string());
  ExtendIgnoreFile(
      repository / ".gitignore", ignored,
      {("/" / relative / "out" / "").lexically_normal(), fmt::format("/{}", kToolFolder)});

  for (const std::string& warning : source.warnings) Note("warning: " + warning);
  if (!fs::exists(repository / ".git")) {
    Note(fmt::format("warning: {} is in no git repository, so it is taken for the root of one",
                     folder.string()));
  }
  if (source.kind != ToolSource::Kind::kGit &&
      (!CurrentProject().bridges.empty() || !CurrentProject().engines.empty())) {
    Note("warning: an archive cannot run a project's bridges or engines; give --source a git URL");
  }
  return 0;
}

}  // namespace bridgefuzz
