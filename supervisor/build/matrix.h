#ifndef SUPERVISOR_BUILD_MATRIX_H_
#define SUPERVISOR_BUILD_MATRIX_H_

// Which modes run on which builds.

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/case.h"
#include "reports/report.h"
#include "supervisor/build/engines.h"
#include "supervisor/build/outside_bridges.h"
#include "supervisor/options.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {

// One build of the runtime, or of an outside bridge.
struct Variant {
  // For an outside bridge that is not runtime/, this is only a name for messages.
  std::string Preset() const;
  // The name of its folder in build/, which for a built-in engine is the preset's.
  std::string Tree() const;
  // Null for the built-in bridge.
  const OutsideBridge* outside() const { return FindBridge(bridge); }
  auto operator<=>(const Variant&) const = default;

  std::string engine;       // Empty if an outside bridge brings its own.
  std::string sanitizer;    // Or "coverage".
  std::string bridge = {};  // The label of an outside one.
};

struct Configuration {
  Cell cell() const;
  Contract contract() const;
  // The case, with header lines that name just this configuration. An outside bridge has no
  // options.
  Case Pin(Case input) const;
  bool operator==(const Configuration&) const = default;

  Mode mode;
  Variant variant;
};

// Nothing if this version lacks the cell's bridge, mode or engine.
std::optional<Configuration> ConfigurationOf(const Cell& cell);

// What a command runs unless flags say otherwise.
struct Defaults {
  std::vector<Mode> modes = {kAllModes.begin(), kAllModes.end()};
  std::vector<std::string> sanitizers = {"asan"};
  std::string engine = {};  // A name, "all", or empty for the newest that has each mode.
  std::string bridge = {};
  // They are a case's own, so a pass in another mode or under another sanitizer would mislead.
  bool of_case = false;
};

// With a named engine, default modes that it lacks are left out. Throws InputError if a mode was
// asked for that it lacks, or if nothing is left. An outside bridge gets one sanitizer by default.
// In an archive the defaults give way to what it holds.
std::vector<Configuration> Select(const Options& options, const Defaults& defaults,
                                  const Manifest* archive = OwnManifest());

// Whether `mode` can run on the engine of that name, or if the name is empty or "all", on any.
bool HasEngineFor(Mode mode, std::string_view name);

// Every mode, engine and sanitizer.
Defaults Everything();

std::vector<Variant> VariantsOf(const std::vector<Configuration>& configurations);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_MATRIX_H_
