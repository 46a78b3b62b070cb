#include "supervisor/example_project.h"

#include <fmt/format.h>

#include <map>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "project/project.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {

namespace fs = std::filesystem;

int WriteExampleProject(const Options& options) {
  if (options.operands.size() > 1) throw InputError("give one folder, or none for this one");
  const fs::path folder = options.operands.empty() ? "." : options.operands[0];
  const fs::path example = Root() / "examples" / (options.new_bridge ? "bridge" : "gallery");

  std::map<fs::path, std::string> files;
  for (const char* extension : {".json", ".h", ".m", ".js"}) {
    for (const fs::path& file : FindFiles(example, extension)) {
      if (!IsInside(file, example / "out"))
        files[file.lexically_relative(example)] = ReadFile(file);
    }
  }
  files["bridgefuzz.schema.json"] = ReadFile(Root() / "project" / "bridgefuzz.schema.json");
  constexpr std::string_view kSchemaFolder = "../../project/";
  std::string& project = files.at(kProjectFileName);
  project.erase(project.find(kSchemaFolder), kSchemaFolder.size());

  // A project that is there already gets only the adapter.
  std::string to_add;
  if (options.new_bridge && fs::exists(folder / kProjectFileName)) {
    const size_t begin = project.find(R"(  "bridges")");
    to_add = project.substr(begin, project.rfind('}') - begin);
    std::erase_if(files, [](const auto& file) { return file.first.extension() != ".js"; });
  }

  for (const auto& [name, text] : files) {
    if (fs::exists(folder / name))
      throw InputError((folder / name).string() + " exists already, so nothing was written");
  }
  for (const auto& [name, text] : files) CheckOutputFile(folder / name);
  for (const auto& [name, text] : files) {
    WriteFile(fs::absolute(folder / name), text);
    Print("wrote " + (folder / name).lexically_normal().string());
  }
  if (!to_add.empty()) Print(fmt::format("add this to {}:\n{}", kProjectFileName, to_add));
  std::vector<std::string> next = {Launcher(), "fuzz"};
  if (options.new_bridge) next = {Launcher(), "doctor", "--bridge", "my-bridge"};
  if (!options.operands.empty()) next.insert(next.end(), {"--config", folder / kProjectFileName});
  Print((options.new_bridge ? "fill them in, and try: " : "try: ") + ShellCommand(next));
  return 0;
}

}  // namespace bridgefuzz
