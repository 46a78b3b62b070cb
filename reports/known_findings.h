#ifndef REPORTS_KNOWN_FINDINGS_H_
#define REPORTS_KNOWN_FINDINGS_H_

#include <chrono>
#include <map>
#include <string>
#include <string_view>

#include "reports/report.h"

namespace bridgefuzz {

// The ID that an earlier release gave the failure. Empty if that is still its ID.
std::string FormerId(const Failure& failure);

// The bugs that a maintainer has accepted for a while. Each line is `ID YYYY-MM-DD reason`.
class KnownFindings {
 public:
  KnownFindings() = default;
  // Throws InputError, which names `file` and the line.
  KnownFindings(std::string_view text, std::string_view file);

  // Sets the acceptance, reason and expiry. An entry holds through the whole of its last day.
  // One of the finding's former ID counts unless its own ID is listed.
  void Apply(Finding& finding, std::chrono::year_month_day today) const;

 private:
  struct Entry {
    std::chrono::year_month_day expires;
    std::string reason;
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace bridgefuzz

#endif  // REPORTS_KNOWN_FINDINGS_H_
