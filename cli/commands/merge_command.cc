#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "cli/command.h"
#include "reports/merge.h"
#include "reports/report_json.h"
#include "supervisor/search/corpus.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

Attachments ReadFolder(const fs::path& folder) {
  Attachments attachments;
  if (!fs::is_directory(folder)) return attachments;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_regular_file()) continue;
    attachments[entry.path().lexically_relative(folder)] = ReadFile(entry.path());
  }
  return attachments;
}

void MergeCorpora(Session& session, const std::vector<NamedReport>& parts) {
  const Corpus merged(session.folder() / "corpus");
  std::optional<Corpus> carried;
  if (!session.options().corpus.empty()) carried = Corpus::Working(session.options());
  uint64_t added = 0;
  for (const NamedReport& part : parts) {
    for (const fs::path& entry : Corpus(fs::path(part.name) / "corpus").Entries()) {
      ThrowIfInterrupted();
      const std::string text = ReadFile(entry);
      added += merged.Add(text);
      if (carried) carried->Add(text);
    }
  }
  session.Edit([added](Report& report) {
    if (report.corpus) report.corpus->added = added;
  });
}

void Merge(Session& session) {
  std::vector<NamedReport> parts;
  for (const std::string& folder : session.options().operands) {
    try {
      parts.push_back({folder, ReadReport(folder)});
    } catch (const InputError& error) {
      session.AddError(fmt::format("a result is missing: {}", error.what()));
    }
  }

  Report merged = session.Snapshot();
  const std::map<std::string, size_t> sources = MergeReports(parts, merged);
  const std::vector<Finding> findings = std::exchange(merged.findings, {});
  const std::vector<std::string> errors = std::exchange(merged.errors, {});
  const std::vector<std::string> warnings = std::exchange(merged.warnings, {});
  merged.errors = session.Snapshot().errors;
  session.Edit([&merged](Report& report) { report = merged; });
  for (const std::string& error : errors) session.AddError(error);
  for (const std::string& warning : warnings) session.AddWarning(warning);

  for (const Finding& finding : findings) {
    const fs::path from = parts[sources.at(finding.id)].name;
    if (!finding.case_file.empty() && !fs::exists(from / finding.case_file)) {
      session.AddError((from / finding.case_file).string() + " is missing");
    }
    session.Sight(finding.id, finding.cell);
    session.Record(finding, ReadFolder(from / finding.Folder()));
  }
  MergeCorpora(session, parts);
  RecheckBaseline(session);
}

// Only what a baseline needs. The report goes last, so that it never names a file that is not
// there.
void Carry(Session& session, const fs::path& carried) {
  for (const Finding& finding : session.Snapshot().findings) {
    fs::remove_all(carried / finding.Folder());
    for (const auto& [name, contents] : ReadFolder(session.folder() / finding.Folder())) {
      WriteFile(carried / finding.Folder() / name, contents);
    }
  }
  WriteFile(carried / "report.json", ReadFile(session.folder() / "report.json"));
}

int MergeMain(const Options& given) {
  Options options = given;
  if (!options.carry.empty()) {
    if (!options.baseline.empty()) throw InputError("give either --baseline or --carry");
    if (fs::weakly_canonical(fs::absolute(options.carry) / "") ==
        fs::weakly_canonical(fs::absolute(options.out) / "")) {
      throw InputError("--carry and --out must be two folders");
    }
    CheckOutputFile(options.carry / "report.json");
    if (fs::exists(options.carry / "report.json")) options.baseline = options.carry;
  }
  std::vector<fs::path> seen = {fs::weakly_canonical(fs::absolute(options.out) / "report.json")};
  for (const std::string& folder : options.operands) {
    const fs::path report = fs::weakly_canonical(fs::absolute(folder) / "report.json");
    if (report == seen.front()) throw InputError(folder + " is both a result to merge and --out");
    if (std::ranges::count(seen, report) > 0) throw InputError(folder + " is named twice");
    seen.push_back(report);
  }
  Corpus::Working(options);
  Session session(options, "merge", Session::Purpose::kCampaign);
  const int code = session.ConductAndSummarise([&] { Merge(session); });
  // An unfinished night would make the next one forget what is not yet gone.
  if (!options.carry.empty() && code != 3) Carry(session, options.carry);
  return code;
}

}  // namespace

Command MergeCommand() {
  return {.name = "merge",
          .summary = "Put the results of shards together; a missing shard is an error",
          .operands = Operands::kOneOrMore,
          .operand_name = "RESULT_DIR",
          .flags = "--out! --corpus --known --baseline --carry --summary --no-build",
          .examples = R"(  ./bridgefuzz merge out/shard-* --out out/night
  ./bridgefuzz merge out/shard-* --out out/night --corpus out/corpus --baseline out/last-night)",
          .run = MergeMain};
}

}  // namespace bridgefuzz
