#ifndef STRESS_VERDICT_H_
#define STRESS_VERDICT_H_

// What a run tells its supervisor: lines of a word and its fields, with tabs between.
//
//   started  MODE  V8  SANITIZER
//   round    HAZARDS  ALLOCATED_BYTES  PEAK_RESIDENT_BYTES
//   failed   CHECK  RULE  TITLE
//   refused  REASON        an outside bridge is not as it was described
//   broke    REASON        the runner could not do its job
//   inapplicable           it lacks what the scenario needs

#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/check.h"

namespace bridgefuzz::stress {

// They go to standard output until this is called.
void SendResultsTo(const std::string& path);
void OnFailure(void (*last_words)());
void SendResult(const std::vector<std::string>& fields);

// From any thread. Calls `last_words`, and ends the process. `rule` is what tells this
// failure from others, so it has no number in it.
[[noreturn]] void Fail(const CheckName& check, std::string_view rule, std::string_view detail = {});

}  // namespace bridgefuzz::stress

#endif  // STRESS_VERDICT_H_
