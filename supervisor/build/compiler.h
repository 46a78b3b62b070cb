#ifndef SUPERVISOR_BUILD_COMPILER_H_
#define SUPERVISOR_BUILD_COMPILER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"
#include "project/advice.h"
#include "project/project.h"
#include "supervisor/build/project_flags.h"

namespace bridgefuzz {

// Runs the compiler, or ccache, in the project's folder.
Completed RunCompiler(const Project& project, std::vector<std::string> command);

struct Compiled {
  bool succeeded = false;  // A #warning that it needs ARC is a failure.
  Advice advice;
  std::string log;
};
Compiled Compile(const Project& project, const CompileCommands& commands,
                 const std::filesystem::path& source, const std::filesystem::path& object);

// "native: could not WHAT", with the advice on that line and the log below it.
std::string DescribeFailure(std::string_view what, const Advice& advice, std::string_view log);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_COMPILER_H_
