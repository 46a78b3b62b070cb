#include "supervisor/shards/merge_results.h"

#include <fmt/format.h>

#include <list>
#include <optional>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "reports/merge.h"
#include "reports/report_json.h"
#include "supervisor/search/corpus.h"
#include "supervisor/shards/shard_archive.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// What could be read of the sources.
struct Gathered {
  std::list<UnpackedShard> archives;
  std::vector<NamedReport> parts;
  std::vector<fs::path> folders;  // One for each of the parts.
};

void GatherFolder(Session& session, const fs::path& folder, const std::string& name,
                  Gathered& gathered) {
  try {
    gathered.parts.push_back({name, ReadReport(folder)});
    gathered.folders.push_back(folder);
  } catch (const std::runtime_error& error) {
    // An unpacked folder's own path would mean nothing to the reader.
    std::string problem = error.what();
    if (const size_t at = problem.find(folder.string()); at != std::string::npos) {
      problem.replace(at, folder.string().size(), name);
    }
    session.AddError("a result is missing: " + problem);
  }
}

void GatherArchive(Session& session, const std::string& archive, Gathered& gathered) {
  try {
    for (const fs::path& folder : gathered.archives.emplace_back(archive).results()) {
      GatherFolder(session, folder, archive + ":" + folder.filename().string(), gathered);
    }
  } catch (const InputError& error) {
    session.AddError(fmt::format("a shard is missing: {}", error.what()));
  }
}

void MergeReportsAndFindings(Session& session, const Gathered& gathered) {
  const Report before = session.Snapshot();
  Report merged = before;
  const std::map<std::string, size_t> origins = MergeReports(gathered.parts, merged);
  // These go through the session, which prints those that are new.
  const std::vector<Finding> findings = std::exchange(merged.findings, {});
  const std::vector<std::string> errors = std::exchange(merged.errors, before.errors);
  const std::vector<std::string> warnings = std::exchange(merged.warnings, before.warnings);
  session.Edit([&merged](Report& report) { report = merged; });
  for (const std::string& error : errors) session.AddError(error);
  for (const std::string& warning : warnings) session.AddWarning(warning);

  for (const Finding& finding : findings) {
    const size_t origin = origins.at(finding.id);
    const fs::path& from = gathered.folders[origin];
    if (!finding.case_file.empty() && !fs::exists(from / finding.case_file)) {
      session.AddError((fs::path(gathered.parts[origin].name) / finding.case_file).string() +
                       " is missing");
    }
    session.Sight(finding.id, finding.cell);
    session.Adopt(finding, ReadTree(from / finding.Folder()));
    WarnOfFormerId(session, finding.failure);
  }
}

void MergeCorpora(Session& session, const Gathered& gathered) {
  std::optional<Corpus> working;
  if (!session.options().corpus.empty()) working = Corpus::Working(session.options());
  const Corpus merged(session.folder() / "corpus");
  std::set<fs::path> added;
  for (const fs::path& folder : gathered.folders) {
    for (const fs::path& entry : Corpus(folder / "corpus").Entries()) {
      ThrowIfInterrupted();
      const std::string text = ReadFile(entry);
      merged.Add(text);
      added.insert(merged.PathOf(text));
      if (working) working->Add(text);
    }
  }
  session.Edit([&added](Report& report) {
    if (report.corpus) report.corpus->added = added.size();
  });
  if (!working) return;
  for (const UnpackedShard& archive : gathered.archives) working->AddAll(archive.corpus());
}

}  // namespace

void MergeResults(Session& session, const std::vector<std::string>& sources) {
  Gathered gathered;
  for (const std::string& source : sources) {
    if (fs::is_regular_file(source) || (source.ends_with(".tar.gz") && !fs::exists(source))) {
      GatherArchive(session, source, gathered);
    } else {
      GatherFolder(session, source, source, gathered);
    }
  }
  MergeReportsAndFindings(session, gathered);
  MergeCorpora(session, gathered);
}

}  // namespace bridgefuzz
