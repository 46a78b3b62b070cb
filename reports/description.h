#ifndef REPORTS_DESCRIPTION_H_
#define REPORTS_DESCRIPTION_H_

// The wording that the terminal and every report share. All of it is plain text.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.h"

namespace bridgefuzz {

// How to name bridgefuzz and the result folder, from where a command will be typed.
struct Location {
  std::string launcher = "./bridgefuzz";
  std::filesystem::path results = {};
  std::filesystem::path config = {};  // Empty if --config is not needed.
};

std::string ReproduceCommand(const Finding& finding, const Location& location);

// "2 findings (1 known)", "clean" or "could not finish"
std::string Headline(const Report& report);

// "Linux x86_64, commit 3f2a91c04d11, clang 22.1.0, V8 10.2.154.26"
std::string DescribeEnvironment(const Environment& environment);

// "rooted/all, V8 14.6, asan"
std::string DescribeCell(const Cell& cell, const Environment& environment);

// "node-gtk@4.1.1: dealloc-thread: the bridge does not promise which thread releases"
std::vector<std::string> DescribeChecksOff(const Report& report);

// "V8 14 asan", "self V8 14 asan" or "node-gtk@4.1.1 asan"
std::string DescribeBuild(const Cell& cell);

// "52,000 lines ran, 13.0 for each case". Empty if no suite ran cases.
std::string DescribeLines(const Report& report);

// "1,200 entries at the start, 300 loaded, 40 added"
std::string DescribeCorpus(const CorpusTally& corpus);

// Short remarks: "reproduced 10 of 10", "new", "known until 2026-01-31: ..."
std::vector<std::string> Remarks(const Finding& finding);

// One line for each step. With `trace`, also every object's status and ledger, and their histories.
std::string DescribeTimeline(const std::vector<Step>& timeline, const std::string& expected,
                             bool trace);

// "count 2, wrapped"
std::string DescribeCount(const ObjectStatus& status);

// Its stacks and its suspects, each after an empty line.
std::string DescribeCause(const Finding& finding);

// Everything but the log, on one screen.
std::string DescribeFinding(const Finding& finding, const Environment& environment,
                            const Location& location);

struct Tally {
  Tally& operator+=(const Tally& other);

  uint64_t passed = 0;
  uint64_t failed = 0;
  uint64_t skipped = 0;
  bool broken = false;  // The harness could not do its job.
};

Tally TallyOf(const Report& report);

// "12 passed, 0 failed", as CI systems read it.
std::string DescribeTally(const Tally& tally);

// Modes down, engines and sanitizers across.
struct Matrix {
  struct Entry {
    uint64_t executions = 0;
    bool planned = false;
    bool failed = false;  // A finding that is not accepted was seen there.
  };
  struct Row {
    std::string mode;
    std::vector<Entry> entries;
  };

  explicit Matrix(const Report& report);

  std::vector<std::string> columns;  // "V8 14 asan"
  std::vector<Row> rows;
};

// "1,234", "1,234 (findings)", "did not run", or "-" if it was not meant to.
std::string DescribeEntry(const Matrix::Entry& entry);

// The matrix, for a terminal.
std::string DescribeMatrix(const Matrix& matrix);

}  // namespace bridgefuzz

#endif  // REPORTS_DESCRIPTION_H_
