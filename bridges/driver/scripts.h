#ifndef BRIDGES_DRIVER_SCRIPTS_H_
#define BRIDGES_DRIVER_SCRIPTS_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bridgefuzz {

// What the driver does besides the operations of a case. It gets them as -1, -2 and so on.
enum class Command : uint8_t { kReset, kAudit, kPost, kTerminate, kEnd, kConclude };

struct Script {
  std::string_view file;
  std::string source;
};

// In the order in which a runtime evaluates them. `adapter` is the bridge's own, and defines the
// global `fuzzAdapter`.
std::vector<Script> DriverScripts(Script adapter);

// Workers and `require` need files. This keeps them in a private temporary folder.
class ScriptFolder {
 public:
  explicit ScriptFolder(std::span<const Script> scripts);
  ScriptFolder(const ScriptFolder&) = delete;
  ScriptFolder& operator=(const ScriptFolder&) = delete;
  ~ScriptFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace bridgefuzz

#endif  // BRIDGES_DRIVER_SCRIPTS_H_
