#ifndef BRIDGES_DRIVER_SCRIPTS_H_
#define BRIDGES_DRIVER_SCRIPTS_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace bridgefuzz {

// What the driver does besides the operations of a case. It gets them as -1, -2 and so on.
enum class Command : uint8_t { kReset, kAudit, kPost, kTerminate, kEnd, kConclude };

struct Script {
  std::string_view file;
  std::string source;
};

// In the order in which a runtime evaluates them.
std::span<const Script> DriverScripts();

// Workers and `require` need files. The first call writes them to a private temporary folder.
const std::filesystem::path& ScriptFolderPath();

}  // namespace bridgefuzz

#endif  // BRIDGES_DRIVER_SCRIPTS_H_
