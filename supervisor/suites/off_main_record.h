#ifndef SUPERVISOR_SUITES_OFF_MAIN_RECORD_H_
#define SUPERVISOR_SUITES_OFF_MAIN_RECORD_H_

#include <filesystem>
#include <vector>

#include "supervisor/session/log_reader.h"

namespace bridgefuzz {

// A failure for each class in the file that the host was given as --off-main; see
// host/main_thread_check.h. It has the ID that the model gives the same failure in a case.
std::vector<LoggedFailure> ReadOffMainRecord(const std::filesystem::path& file,
                                             const LogReader& reader);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_OFF_MAIN_RECORD_H_
