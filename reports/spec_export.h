#ifndef REPORTS_SPEC_EXPORT_H_
#define REPORTS_SPEC_EXPORT_H_

// A case as a Jasmine spec that needs nothing of this project's.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// Throws InputError, naming the first line that has no form in NativeScript's public API.
void CheckExportable(const Case& input, std::string_view path);

// A traced run of the case, whose steps carry the model's predictions.
struct TracedRun {
  Mode mode;
  std::vector<Step> timeline;
};

// Throws InputError if a line cannot be kept ahead of a release that it must precede.
std::string ExportSpec(const Case& input, const std::string& path,
                       const std::vector<TracedRun>& runs);

// The modes that an exported spec has expectations for. None for any other text.
std::vector<Mode> ModesOfExport(std::string_view spec);

}  // namespace bridgefuzz

#endif  // REPORTS_SPEC_EXPORT_H_
