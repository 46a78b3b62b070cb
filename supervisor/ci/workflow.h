#ifndef SUPERVISOR_CI_WORKFLOW_H_
#define SUPERVISOR_CI_WORKFLOW_H_

#include <filesystem>
#include <string>

#include "project/project.h"
#include "supervisor/ci/tool_source.h"

namespace bridgefuzz {

// Where the workflow puts bridgefuzz, from the root of the user's repository.
inline constexpr char kToolFolder[] = ".bridgefuzz";

// Tells the projects of one repository apart, in the names of workflows, caches and artifacts.
// `folder` is the project's, from the root.
std::string WorkflowName(const std::filesystem::path& folder);

// Throws InputError if GitHub would not take `text` as it is, or with `is_path` as a plain path.
void CheckWorkflowText(const std::string& text, bool is_path);

// A nightly workflow for a project of that repository. Throws InputError.
std::string RenderWorkflow(const Project& project, const std::filesystem::path& repository,
                           const ToolSource& source);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_CI_WORKFLOW_H_
