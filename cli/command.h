#ifndef CLI_COMMAND_H_
#define CLI_COMMAND_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "supervisor/options.h"

namespace bridgefuzz {

enum class Operands : uint8_t { kNone, kOne, kOneOrMore, kAny };

// What a command writes into the folder of --out.
enum class Results : uint8_t {
  kReports,
  kCampaignReports,  // Without --out, they go into a new folder, to which out/latest points.
  kOtherFiles,
};

// A subcommand. Each is defined in NAME_command.cc and listed in commands.def.
struct Command {
  std::string_view name;
  std::string_view summary;
  Operands operands = Operands::kNone;
  std::string_view operand_name = {};
  // Names from the table in command_line.cc, with spaces between. `!` after one makes it required,
  // and `?` picks the switch of that name.
  std::string_view flags = {};
  std::string_view examples;
  Results results = Results::kReports;
  bool uses_project = true;
  // It runs with sanitizer options that the others refuse, to show what they do.
  bool examines_environment = false;
  // Returns the exit code, or throws InputError or HarnessError.
  int (*run)(const Options& options) = nullptr;
};

#define COMMAND(name) Command name();
#include "cli/commands.def"
#undef COMMAND

}  // namespace bridgefuzz

#endif  // CLI_COMMAND_H_
