#ifndef REPORTS_REPORT_H_
#define REPORTS_REPORT_H_

// The result of a command, as report.json stores it. docs/triage.md describes the fields.

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

inline constexpr int kReportFormat = 1;

// For what has no mode, such as a unit test.
inline constexpr std::string_view kAnyMode = "any";

inline constexpr std::string_view kBuiltinBridge = "builtin";

struct Cell {
  auto operator<=>(const Cell&) const = default;

  std::string mode;
  std::string engine;  // Empty if an outside bridge brings its own.
  std::string sanitizer;
  std::string bridge = std::string(kBuiltinBridge);
};

// A check, or a part of one, that could not fire.
struct CheckOff {
  bool operator==(const CheckOff&) const = default;

  std::string bridge;
  std::string check;
  std::string reason;
};

struct Environment {
  std::string os;
  std::string arch;
  std::string commit;
  bool modified = false;  // The checkout differed from the commit.
  std::string compiler;
  std::map<std::string, std::string> engines;  // The exact V8 behind each name that ran.
  std::vector<std::string> suppressions;
  std::map<std::string, std::string> sanitizer_options;  // From environment variables.

  // These are empty if there was no project.
  std::string project_root;    // Of its repository, or else its folder, on the machine of the run.
  std::string project_file;    // From that root.
  std::string project_commit;  // Also empty if it has none.
  bool project_modified = false;
};

// The folder from which a report's commands work.
struct Home {
  std::string path;  // On the machine of the run.
  std::string role;  // What it is on any machine, such as "the project's folder".
};

struct Run {
  std::string suite;
  Cell cell;
  std::string target = {};
  uint64_t executions = 0;
  double seconds = 0;
  uint64_t failures = 0;
  uint64_t lines = 0;           // Of cases, that ran and were not skipped.
  uint64_t before_pruning = 0;  // Of the explorer's sequences.
};

// How often generated lines of one operation ran, and were not skipped.
struct OperationRuns {
  std::string operation;  // "new X plain|extended"
  uint64_t runs = 0;
};

enum class Acceptance : uint8_t { kNone, kKnown, kExpired };
enum class Novelty : uint8_t { kNoBaseline, kNew, kSeenBefore };

// Stands for the finding's own folder in Finding::arguments, so that results can move.
inline constexpr std::string_view kFindingFolder = "{finding}";

struct SourceLine {
  bool operator==(const SourceLine&) const = default;

  std::string file;  // From Environment::project_root.
  int line = 0;
};

// The frames of one stack that are in the bridge or the project, innermost first.
struct NativeStack {
  std::string heading;  // "a was released on bg1, by `gc`"
  std::vector<CodeLine> frames = {};
};

// A line that failing cases ran more often than passing ones.
struct SuspectLine {
  CodeLine place;
  std::string source = {};  // Empty if the file is not at hand.
  size_t failing = 0;       // Of the neighbours that ran it.
  size_t passing = 0;
  bool off_main = false;  // Only runs on other threads than the main one were counted.
};

// The cases that were run to find suspects: the finding's own, and others one edit away from it.
struct Neighbours {
  size_t failing = 0;
  size_t passing = 0;
};

struct Finding {
  bool flaky() const { return reproduced < attempts; }
  // "findings/ID"
  std::filesystem::path Folder() const;

  std::string id;
  Failure failure;
  Cell cell;
  std::string suite = {};
  std::vector<Cell> seen_in = {};
  uint64_t hits = 1;
  int attempts = 0;  // In fresh processes. 0 if there was no time for any.
  int reproduced = 0;
  std::string case_file = {};  // Relative to the result folder. Empty for a failed spec or test.
  size_t operations = 0;
  size_t earlier_cases = 0;  // That must run before it in the same process.
  double shrink_seconds = 0;
  std::vector<std::string> arguments = {};  // With which bridgefuzz reproduces it, from Home.
  std::vector<Step> timeline = {};
  std::string log = {};
  std::vector<SourceLine> source_lines = {};  // Of the project, the most telling first.
  std::vector<NativeStack> stacks = {};       // The first is the likeliest to show the cause.
  std::vector<SuspectLine> suspects = {};     // The best comes first.
  Neighbours neighbours = {};

  Acceptance acceptance = Acceptance::kNone;
  std::string reason = {};  // This and `expires` come from the file of known findings.
  std::string expires = {};
  Novelty novelty = Novelty::kNoBaseline;
};

// A finding of the baseline whose case now passes.
struct GoneFinding {
  std::string id;
  std::string check;
  std::string title;
};

// One line of the charts: the workers of one engine and sanitizer, in one shard.
struct Series {
  struct Sample {
    double seconds = 0;                // By the clock.
    uint64_t edges = 0;                // Covered in this build.
    uint64_t transitions = 0;          // Covered in the whole campaign.
    double executions_per_second = 0;  // Of one core.
    uint64_t peak_memory = 0;          // Of the largest worker, in bytes.
  };

  std::string name;
  std::vector<Sample> samples = {};
};

struct Shard {
  int index = 1;  // From 1.
  int count = 1;
};

struct CorpusTally {
  uint64_t entries = 0;  // As the run began.
  uint64_t loaded = 0;
  uint64_t added = 0;
  uint64_t set_aside = 0;
  uint64_t features_waiting = 0;  // For a case to be admitted, as the run ended.
  // Both are 0 if the run was shorter.
  uint64_t last_minute_cases = 0;
  uint64_t last_minute_added = 0;
  // Of all jobs together.
  double loading_seconds = 0;
  double admitting_seconds = 0;
};

// One row of `bench`, in the mode where its ratio is worst.
struct Benchmark {
  struct Side {
    double nanoseconds = 0;  // For one item: the median of the trials.
    double spread = 0;       // Half their range, as a share of that.
  };

  std::string name;
  double ratio = 0;
  double target = 0;
  Cell cell = {};
  Side ours = {};
  Side reference = {};
  std::map<std::string, double> ratios = {};  // By mode.
};

// How `score` fared with one fault.
struct FaultScore {
  // Of all trials, where a miss is slower than any find. Nothing if it falls on a miss.
  std::optional<double> Median() const;
  std::optional<double> Worst() const;

  std::string name;
  size_t trials = 0;
  std::vector<double> seconds = {};  // Of the trials that found it, in rising order.
  std::vector<std::string> checks = {};
  // Of the first finding: where it names a patched function, such as "stack" or "suspect 2", or
  // empty if it does not. And how long after the failure it was complete.
  std::string named_by = {};
  std::optional<double> explained_seconds = {};
};

struct Scoreboard {
  bool blind = false;
  double limit = 0;  // Seconds for each trial.
  std::vector<FaultScore> faults = {};
};

// The values are the exit codes.
enum class Verdict : uint8_t { kClean = 0, kFindings = 1, kError = 3 };

struct Report {
  // Adds to the run of the same suite, cell and target, if there is one.
  void AddRun(const Run& run);
  void AddOperationRuns(const OperationRuns& count);
  Finding* Find(std::string_view id);
  Verdict verdict() const;

  std::string command;
  std::string started;  // "2026-01-31T02:00:00Z"
  Environment environment;
  Home home;
  std::optional<uint64_t> seed;
  std::optional<Shard> shard;
  std::vector<std::string> planted;  // The faults given with --fault.
  std::optional<CorpusTally> corpus;
  std::vector<Run> runs;
  std::vector<OperationRuns> operation_runs;
  std::vector<Finding> findings;
  std::vector<GoneFinding> gone;
  std::vector<CheckOff> checks_off;
  std::vector<Series> progress;
  std::vector<Benchmark> benchmarks;
  std::optional<double> wrapper_bytes;  // Of native memory, for each live wrapper.
  Scoreboard score;
  Scoreboard baseline_score;
  std::vector<std::string> errors;  // Why the harness could not do its job.
  std::vector<std::string> warnings;
};

std::string_view VerdictName(Verdict verdict);

// Eight hexadecimal digits that depend on the check and the signature alone.
std::string FindingId(const Failure& failure);

// Appends `item` unless it is there already.
template <typename T>
void AddOnce(std::vector<T>& items, const T& item) {
  for (const T& present : items) {
    if (present == item) return;
  }
  items.push_back(item);
}

}  // namespace bridgefuzz

#endif  // REPORTS_REPORT_H_
