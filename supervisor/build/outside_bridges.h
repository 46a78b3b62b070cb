#ifndef SUPERVISOR_BUILD_OUTSIDE_BRIDGES_H_
#define SUPERVISOR_BUILD_OUTSIDE_BRIDGES_H_

// The outside bridges that there are: those of bridges/adapters, and the current project's.

#include <string>
#include <vector>

#include "fuzzers/case/contract.h"
#include "fuzzers/case/mode.h"
#include "project/project.h"

namespace bridgefuzz {

struct OutsideBridge {
  // It is runtime/, so it has modes and engines, and faults can be planted in it.
  bool is_self() const { return spec.name == "self"; }
  // The script that installs and builds it. Empty if its command is ready as it is.
  std::filesystem::path builder() const;
  std::vector<Mode> Modes() const;
  Contract ContractOf(Mode mode) const;
  // For a case's `bridge` line, which never names a folder.
  std::string HeaderName() const;

  std::string label;   // "node-gtk@4.1.1"
  std::string source;  // A version or an absolute folder, for the builder.
  ProjectBridge spec;
  std::vector<std::string> sanitizers;  // The first is the default.
};

// By what --bridge takes. Null for the built-in one, also by an empty name. Throws InputError.
const OutsideBridge* FindBridge(const std::string& name);

// "node-gtk" for "node-gtk@4.1.1", and "builtin" for "".
std::string FamilyOf(const std::string& name);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_OUTSIDE_BRIDGES_H_
