#ifndef SUPERVISOR_SESSION_SESSION_H_
#define SUPERVISOR_SESSION_SESSION_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "reports/description.h"
#include "reports/known_findings.h"
#include "reports/report.h"
#include "supervisor/build/binaries.h"
#include "supervisor/options.h"

namespace bridgefuzz {

// The files of a finding's folder, by name.
using Attachments = std::map<std::string, std::string>;

// One command's binaries, report and result folder. Any thread may use it.
class Session {
 public:
  enum class Purpose : uint8_t {
    kCampaign,  // Always writes results, and accepts known findings.
    kUpkeep,    // The same, but out/latest stays with the last campaign.
    kCheck,     // Writes results only if --out asks for them.
  };

  // Throws InputError if a file that a flag names is unusable.
  Session(const Options& options, std::string command, Purpose purpose);

  // Runs `work`, saves the results however it ends, and gives the exit code. Until then the reports
  // say that it is unfinished. An InputError passes, and leaves no reports if nothing had run.
  int Conduct(const std::function<void()>& work);
  // The same, and then prints what ran and the verdict.
  int ConductAndSummarise(const std::function<void()>& work);

  const Options& options() const { return options_; }
  Binaries& binaries() { return binaries_; }
  // Empty if no results are written.
  std::filesystem::path folder() const;
  const std::optional<Report>& baseline() const { return baseline_; }

  Report Snapshot() const;
  void Edit(const std::function<void(Report&)>& edit);
  void AddRun(const Run& run);
  void AddError(const std::string& message);
  void AddWarning(const std::string& message);
  // Lists the checks that are off for an outside bridge.
  void NoteBridge(const Variant& variant);
  void NoteEngine(const std::string& name, const std::string& version);

  // Counts a sighting. True for the first of an ID, whose caller must then Record() it, or
  // Redirect() it to the ID that it turned out to have, which drops any provisional record.
  bool Sight(const std::string& id, const Cell& cell);
  void Redirect(const std::string& from, const std::string& to);
  // Whether a finding of this ID would be listed as known, and so not fail the run.
  bool Accepts(const std::string& id) const;

  // A finding of a session with no results gets a folder after all, if its command needs one.
  // Saves a finding, in place of any of the same ID. Unless it is `provisional`, prints it too.
  // Its arguments name files from the working directory.
  void Record(Finding finding, Attachments attachments, bool provisional = false);
  // The same for a finding as a report has it, with its source lines and with paths from Home.
  void Adopt(Finding finding, Attachments attachments, bool provisional = false);

  // Whether there is a finding that is not accepted as known.
  bool HasOpenFinding() const;
  size_t finding_count() const;

  // Saves a report that says it is unfinished, which is what a killed run leaves.
  void Checkpoint();

 private:
  struct Sightings {
    uint64_t hits = 0;
    std::vector<Cell> cells;
    std::string redirected;
  };

  void ChooseFolder();
  void Abandon(const std::string& reason);
  void Conclude();
  void AttachFaults(Finding& finding, Attachments& attachments) const;
  void Save(const Report& report);

  const Options options_;
  const Purpose purpose_;
  Binaries binaries_;
  KnownFindings known_;
  std::optional<Report> baseline_;
  std::filesystem::path folder_;

  mutable std::recursive_mutex mutex_;
  Report report_;
  std::map<std::string, Sightings> sightings_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_SESSION_H_
