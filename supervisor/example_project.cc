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
  RequireCheckout("`init`");
  if (options.operands.size() > 1) throw InputError("give one folder, or none for this one");
  const fs::path folder = options.operands.empty() ? "." : options.operands[0];
  const fs::path example = Root() / "examples" / "gallery";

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

  for (const auto& [name, text] : files) {
    if (fs::exists(folder / name))
      throw InputError((folder / name).string() + " exists already, so nothing was written");
  }
  for (const auto& [name, text] : files) CheckOutputFile(folder / name);
  for (const auto& [name, text] : files) {
    WriteFile(fs::absolute(folder / name), text);
    Print("wrote " + (folder / name).lexically_normal().string());
  }
  std::vector<std::string> next = {Launcher(), "fuzz"};
  if (!options.operands.empty()) next.insert(next.end(), {"--config", folder / kProjectFileName});
  Print("try: " + ShellCommand(next));
  return 0;
}

}  // namespace bridgefuzz
