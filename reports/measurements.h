// The results of `bench` and `score` as tables of plain text, which every report shows alike.

#ifndef REPORTS_MEASUREMENTS_H_
#define REPORTS_MEASUREMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "reports/report.h"

namespace bridgefuzz {

struct MeasurementTable {
  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows = {};
  std::vector<std::string> notes = {};
};

// Nothing for the report of another command.
std::optional<MeasurementTable> TabulateMeasurements(const Report& report);

// For a terminal.
std::string DescribeTable(const MeasurementTable& table);

// "guided" or "blind", or "baseline" for one of the same kind as the report's own.
std::string ScoreLabel(const Report& report, const Scoreboard& score);

}  // namespace bridgefuzz

#endif  // REPORTS_MEASUREMENTS_H_
