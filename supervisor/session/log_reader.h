#ifndef SUPERVISOR_SESSION_LOG_READER_H_
#define SUPERVISOR_SESSION_LOG_READER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"
#include "reports/leak_log.h"
#include "supervisor/build/matrix.h"

namespace bridgefuzz {

// Explains what one process printed, in the names that the project's author wrote. Signatures keep
// the symbols, since stored IDs were made of those.
class LogReader {
 public:
  // Without the `launch`, methods are not named.
  explicit LogReader(Variant variant, const Launch& launch = {});

  // Why a process that was meant to succeed did not: one failure, or one for each leak. Throws
  // HarnessError if someone killed it.
  std::vector<LoggedFailure> Explain(const Completed& completed, const std::string& name) const;

  std::string Log(std::string_view log) const;
  // "_i_A__run /src/A.m:4:2" becomes "-[A run] (A.m:4)".
  std::string Title(std::string_view title) const;

  OwnCode own_code() const;

 private:
  const Variant variant_;
  std::filesystem::path library_;  // The project's, if the process loads one.
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_LOG_READER_H_
