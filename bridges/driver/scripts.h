#ifndef BRIDGES_DRIVER_SCRIPTS_H_
#define BRIDGES_DRIVER_SCRIPTS_H_

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/capabilities.h"

namespace bridgefuzz {

struct Script {
  std::string_view file;
  std::string source;
};

// For a built-in runtime, in the order in which it evaluates them. They end with `last`.
std::vector<Script> DriverScripts(std::vector<Script> last);

// Defines the global `fuzzAdapter`, for NativeScript's runtime and ours.
std::string_view NativeScriptAdapter();

// The body of a function that returns what agent.js does. It has the parameters `adapter`,
// `workerScript` and `onQuit`, and defines no global.
std::string AgentBody(CapabilitySet capabilities);

// `text` as a JavaScript expression, whatever its bytes are.
std::string ScriptString(std::string_view text);

// Makes the folders that it needs.
void WriteScript(const std::filesystem::path& path, std::string_view bytes);

// Workers and `require` need files. This keeps them in a private temporary folder.
class ScriptFolder {
 public:
  // `scripts` become one file, driver_worker.js. Each of `modules` is a file of its own.
  ScriptFolder(std::span<const Script> scripts, std::span<const Script> modules);
  ScriptFolder(const ScriptFolder&) = delete;
  ScriptFolder& operator=(const ScriptFolder&) = delete;
  ~ScriptFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace bridgefuzz

#endif  // BRIDGES_DRIVER_SCRIPTS_H_
