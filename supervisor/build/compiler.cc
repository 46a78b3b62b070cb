#include "supervisor/build/compiler.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {

Completed RunCompiler(const Project& project, std::vector<std::string> command) {
  constexpr double kCompilerSeconds = 1800;
  return RunLogged({std::move(command),
                    {{"CCACHE_DIR", Toolchain().parent_path() / "ccache"}},
                    project.folder()},
                   kCompilerSeconds);
}

Compiled Compile(const Project& project, const CompileCommands& commands,
                 const std::filesystem::path& source, const std::filesystem::path& object) {
  std::vector<std::string> command = commands.ForSource(source);
  command.insert(command.begin(), Tool("ccache"));
  command.insert(command.end(), {"-c", source, "-o", object});
  Completed completed = RunCompiler(project, std::move(command));
  Advice advice = AdviseOnCompiling(completed.log, commands.UsesArc(source));
  const bool succeeded = completed.status == 0 && advice.cause != Advice::Cause::kNeedsArc;
  return {succeeded, std::move(advice), std::move(completed.log)};
}

std::string DescribeFailure(std::string_view what, const Advice& advice, std::string_view log) {
  return fmt::format("native: could not {}:{}\n{}", what,
                     advice.problem.empty() ? "" : " " + advice.Line(), Abridge(log, 6000));
}

}  // namespace bridgefuzz
