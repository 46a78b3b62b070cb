#ifndef BRIDGES_EXPORT_SPEC_WRITER_H_
#define BRIDGES_EXPORT_SPEC_WRITER_H_

// Recorded runs of cases as a Jasmine spec, which plays them again through the agent.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bridges/external/transcript.h"
#include "fuzzers/case/case.h"

namespace bridgefuzz {

struct RecordedRun {
  std::vector<Exchange> exchanges;
  std::string failure;  // The title of the check that ended it, if one did.
};

struct RecordedCase {
  std::string title;
  Case input = {};  // As it ran.
  std::map<Mode, RecordedRun> runs = {};
  std::vector<std::string> left_out = {};
};

// Whether stand_in.js cannot do all of its lines.
bool NeedsFixtureLibrary(const Case& input);

std::string WriteSpec(const std::vector<RecordedCase>& cases, CapabilitySet capabilities);

// The modes that an exported spec has expectations for. None for any other text.
std::vector<Mode> ModesOfExport(std::string_view spec);

}  // namespace bridgefuzz

#endif  // BRIDGES_EXPORT_SPEC_WRITER_H_
