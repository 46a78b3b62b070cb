#include "supervisor/session/session.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/checks_off.h"
#include "reports/measurements.h"
#include "reports/source_lines.h"
#include "supervisor/project_file.h"
#include "supervisor/session/locations.h"
#include "supervisor/session/result_folder.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxKnownBytes = size_t{1} << 20;
constexpr size_t kMaxLogBytes = size_t{1} << 20;

std::chrono::year_month_day Today() {
  return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
}

KnownFindings LoadKnown(const Options& options) {
  fs::path path = options.known.empty() ? CurrentProject().known : options.known;
  if (path.empty()) path = Root() / "known-findings.txt";
  if (options.known.empty() && !fs::exists(path)) return {};
  return {ReadFile(path, kMaxKnownBytes), Shorten(path).string()};
}

std::vector<SourceLine> OwnLinesOf(const Finding& finding, const Environment& environment) {
  const Project& project = CurrentProject();
  if (!project.exists()) return FindSourceLines(finding, {Root(), {}});
  return FindSourceLines(
      finding, {environment.project_root, IsInside(project.file, Root()) ? fs::path() : Root(),
                project.sources});
}

}  // namespace

Session::Session(const Options& options, std::string command, Purpose purpose)
    : options_(options),
      purpose_(purpose),
      binaries_(options),
      report_(NewReport(std::move(command))) {
  if (purpose != Purpose::kCheck) known_ = LoadKnown(options);
  if (!options.baseline.empty()) baseline_ = ReadBaseline(options.baseline);
  report_.environment = CurrentEnvironment();
  for (const Fault& fault : binaries_.faults()) report_.planted.push_back(fault.name);
  ChooseFolder();
  if (!options.summary.empty()) CheckSummaryFile(options.summary, folder_);
}

void Session::ChooseFolder() {
  if (options_.out.empty()) {
    if (purpose_ != Purpose::kCheck) folder_ = NewResultFolder(OutFolder(), report_.command);
    return;
  }
  folder_ = AbsoluteFolder(options_.out);
  RefuseCommittedFolder(folder_, "--out");
  CheckOutputFolder(options_.out);
  for (const char* name : kReportFiles) CheckOutputFile(folder_ / name);
}

int Session::Conduct(const std::function<void()>& work) {
  try {
    Checkpoint();
    work();
  } catch (const InputError& error) {
    EndProgress();
    Abandon(error.what());
    throw;
  } catch (const std::exception& error) {
    AddError(error.what());
  }
  EndProgress();
  if (report_.errors.empty() && report_.verdict() == Verdict::kError) AddError("nothing ran");
  Conclude();
  return static_cast<int>(Snapshot().verdict());
}

void Session::Abandon(const std::string& reason) {
  if (folder_.empty()) return;
  Report report = Snapshot();
  if (report.findings.empty() &&
      std::ranges::all_of(report.runs, [](const Run& run) { return run.executions == 0; })) {
    RemoveReports(folder_);
    if (options_.out.empty()) RemoveResultFolder(folder_);
    return;
  }
  report.errors.push_back(reason);
  Save(report);
}

// Failing to write a report is an error of the run, which those that can be written must then tell.
void Session::Conclude() {
  const auto succeeds = [this](const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const std::exception& error) {
      AddError(error.what());
      return false;
    }
  };
  const auto save = [this] { Save(Snapshot()); };
  const bool was_clean = Snapshot().verdict() == Verdict::kClean;
  const bool saved = succeeds(save);
  const bool appended = options_.summary.empty() ||
                        succeeds([this] { AppendSummary(options_.summary, folder_, Snapshot()); });
  if ((saved && appended) || folder_.empty()) return;
  if (was_clean) succeeds([this] { RemoveReports(folder_); });
  succeeds(save);
}

int Session::ConductAndSummarise(const std::function<void()>& work) {
  const int code = Conduct(work);
  const Report report = Snapshot();
  if (const std::optional<MeasurementTable> table = TabulateMeasurements(report)) {
    Print(DescribeTable(*table));
  } else if (!report.runs.empty()) {
    Print(DescribeMatrix(Matrix(report)));
    if (const std::string lines = DescribeLines(report); !lines.empty()) Print(lines);
  }
  if (report.corpus) Print("corpus: " + DescribeCorpus(*report.corpus));
  for (const std::string& line : DescribeChecksOff(report)) Print("off: " + line);
  for (const GoneFinding& gone : report.gone) {
    Print(fmt::format("gone: {} {}: {}", gone.id, gone.check, gone.title));
  }
  const std::string page = Shorten(folder_ / "index.html");
  Print(folder_.empty() ? Headline(report) : fmt::format("{}; see {}", Headline(report), page));
  return code;
}

fs::path Session::folder() const {
  const std::scoped_lock lock(mutex_);
  return folder_;
}

Report Session::Snapshot() const {
  const std::scoped_lock lock(mutex_);
  Report report = report_;
  report.home = HomeOf(report.environment);
  for (const auto& [id, sightings] : sightings_) {
    Finding* finding = report.Find(sightings.redirected.empty() ? id : sightings.redirected);
    if (finding == nullptr) continue;
    finding->hits += sightings.hits - 1;
    for (const Cell& cell : sightings.cells) AddOnce(finding->seen_in, cell);
  }
  return report;
}

void Session::Edit(const std::function<void(Report&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(report_);
}

void Session::AddRun(const Run& run) {
  Edit([&run](Report& report) { report.AddRun(run); });
}

void Session::AddError(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::count(report_.errors, message) > 0) return;
  report_.errors.push_back(message);
  Note("error: " + message);
}

void Session::AddWarning(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::count(report_.warnings, message) > 0) return;
  report_.warnings.push_back(message);
  Note("warning: " + message);
}

void Session::NoteBridge(const Variant& variant) {
  const OutsideBridge& bridge = *variant.outside();
  const Contract contract = bridge.ContractOf(bridge.Modes()[0]);
  std::vector<Omission> omissions = ChecksOff(contract);
  if (variant.sanitizer == "none") {
    omissions.push_back({Check::kSanitizer, "no sanitizer saw the bridge"});
  } else if (!bridge.is_self()) {
    omissions.push_back(
        {Check::kSanitizer, "LSan is off, as the engine never frees all that it has"});
  }
  std::vector<std::string_view> unclaimed;
  for (size_t i = 0; i < kCapabilities.size(); ++i) {
    if (!kCapabilities[i].key.empty() && !contract.capabilities.Has(static_cast<Capability>(i))) {
      unclaimed.push_back(kCapabilities[i].key);
    }
  }
  omissions.push_back(
      {"operations", fmt::format("no case has a race, or needs {}", fmt::join(unclaimed, ", "))});
  Edit([&](Report& report) {
    for (const auto& [check, reason] : omissions)
      AddOnce(report.checks_off, {bridge.label, check, reason});
  });
}

void Session::NoteEngine(const std::string& name, const std::string& version) {
  Edit([&](Report& report) { report.environment.engines[name] = version; });
}

bool Session::Sight(const std::string& id, const Cell& cell) {
  const std::scoped_lock lock(mutex_);
  Sightings& sightings = sightings_[id];
  AddOnce(sightings.cells, cell);
  return ++sightings.hits == 1;
}

void Session::Redirect(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  sightings_[from].redirected = to;
  std::erase_if(report_.findings, [&from](const Finding& finding) { return finding.id == from; });
  if (!folder_.empty()) fs::remove_all(folder_ / "findings" / from);
}

bool Session::Accepts(const std::string& id) const {
  Finding finding;
  finding.id = id;
  known_.Apply(finding, Today());
  return finding.acceptance == Acceptance::kKnown;
}

// A patch of the user's own travels with the finding.
void Session::AttachFaults(Finding& finding, Attachments& attachments) const {
  int copies = 0;
  for (const Fault& fault : binaries_.faults()) {
    std::string argument = fault.built_in ? fault.name : Shorten(fault.patch).string();
    if (!fault.built_in && !folder_.empty()) {
      const std::string name = fmt::format("fault-{}.patch", ++copies);
      attachments[name] = ReadFile(fault.patch);
      argument = fmt::format("{}/{}", kFindingFolder, name);
    }
    finding.arguments.insert(finding.arguments.end(), {"--fault", argument});
  }
}

void Session::Record(Finding finding, Attachments attachments, bool provisional) {
  const std::scoped_lock lock(mutex_);
  MoveArguments(finding.arguments, fs::current_path(), HomeOf(report_.environment).path);
  finding.source_lines = OwnLinesOf(finding, report_.environment);
  Adopt(std::move(finding), std::move(attachments), provisional);
}

void Session::Adopt(Finding finding, Attachments attachments, bool provisional) {
  const std::scoped_lock lock(mutex_);
  AddOnce(finding.seen_in, finding.cell);
  if (folder_.empty() && std::ranges::any_of(finding.arguments, [](const std::string& argument) {
        return argument.starts_with(kFindingFolder);
      })) {
    folder_ = NewResultFolder(OutFolder(), report_.command);
  }
  AttachFaults(finding, attachments);
  known_.Apply(finding, Today());
  if (baseline_)
    finding.novelty = baseline_->Find(finding.id) ? Novelty::kSeenBefore : Novelty::kNew;
  finding.log = Abridge(finding.log, kMaxLogBytes);
  attachments["log.txt"] = finding.log;
  if (!finding.timeline.empty()) {
    attachments["trace.txt"] = DescribeTimeline(finding.timeline, finding.failure.expected, true);
  }

  Finding* earlier = report_.Find(finding.id);
  (earlier != nullptr ? *earlier : report_.findings.emplace_back()) = finding;
  if (!provisional) {
    const Environment& environment = report_.environment;
    MoveArguments(finding.arguments, HomeOf(environment).path, fs::current_path());
    Print("\n" + DescribeFinding(finding, environment, TypedLocation(folder_, environment)) + "\n");
  }
  if (folder_.empty()) return;
  fs::remove_all(folder_ / finding.Folder() / "earlier");
  for (const auto& [name, contents] : attachments)
    WriteFile(folder_ / finding.Folder() / name, contents);
  Checkpoint();
}

bool Session::HasOpenFinding() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(report_.findings, [](const Finding& finding) {
    return finding.acceptance != Acceptance::kKnown;
  });
}

size_t Session::finding_count() const {
  const std::scoped_lock lock(mutex_);
  return report_.findings.size();
}

void Session::Checkpoint() {
  const std::scoped_lock lock(mutex_);
  Report report = Snapshot();
  report.errors.emplace_back("the run has not finished");
  Save(report);
}

void Session::Save(const Report& report) {
  if (folder_.empty()) return;
  WriteReports(folder_, report);
  if (purpose_ == Purpose::kCampaign && options_.out.empty()) PointLatestAt(folder_);
}

}  // namespace bridgefuzz
