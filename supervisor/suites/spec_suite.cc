#include "supervisor/suites/spec_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "bridges/export/spec_writer.h"
#include "fuzzers/case/targets.h"
#include "reports/sanitizer_log.h"
#include "supervisor/project_file.h"
#include "supervisor/session/case_files.h"
#include "supervisor/suites/off_main_record.h"
#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr double kSpecTimeoutSeconds = 900;

bool NamedAsSpec(const fs::path& file) {
  const std::string stem = Lowercase(file.stem().string());
  return std::ranges::any_of(std::array{"spec", "specs", "test", "tests"},
                             [&stem](const char* suffix) { return stem.ends_with(suffix); });
}

class SpecRun {
 public:
  SpecRun(Session& session, const std::vector<fs::path>& files, const Configuration& configuration)
      : session_(session),
        files_(files),
        configuration_(configuration),
        run_{"spec", configuration.cell(), files == ProjectSpecs() ? "project" : ""} {}

  void Execute(const fs::path& jasmine, bool verbose) {
    const ScratchFolder scratch;
    const fs::path results = scratch.path() / "results";
    const fs::path off_main = scratch.path() / "off-main";
    std::vector<std::string> arguments = {"spec", "--mode", run_.cell.mode, "--jasmine", jasmine};
    arguments.insert(arguments.end(), {"--results", results, "--off-main", off_main});
    // An exported case says exactly when garbage is found, as it does to the built-in bridge.
    const auto is_export = [](const fs::path& file) {
      return !ModesOfExport(ReadFile(file)).empty();
    };
    if (std::ranges::any_of(files_, is_export)) arguments.push_back("--v8-flags=" + V8Flags({}));
    for (const fs::path& file : files_) arguments.push_back(fs::absolute(file));
    const Launch launch =
        session_.binaries().LaunchOf(configuration_.variant, kHostBinary, arguments);

    const Clock::time_point start = Clock::now();
    const Completed completed = RunLogged(launch, kSpecTimeoutSeconds);
    run_.seconds = SecondsSince(start);
    const LogReader reader(configuration_.variant, launch);
    if (verbose) {
      Print(fmt::format("---- {}, {}\n{}", run_.cell.mode, configuration_.variant.Preset(),
                        reader.Log(completed.log)));
    }
    if (fs::exists(results)) ReadResults(ReadFile(results));
    for (const auto& [failure, log] : ReadOffMainRecord(off_main, reader)) {
      ++run_.executions;
      Fail(failure, log);
    }
    JudgeExit(completed, reader);
    if (run_.executions == 0 && !run_.target.empty())
      session_.AddError("none of the project's specs ran");
    session_.AddRun(run_);
  }

 private:
  void JudgeExit(const Completed& completed, const LogReader& reader) {
    if (!ParseSanitizerLog(completed.log)) {
      if (completed.status == 2) throw InputError(std::string(Trim(completed.log)));
      if (completed.status == 3) return AddUnfinished(Abridge(Trim(completed.log), 600));
      const bool explained = completed.status == 0 || (completed.status == 1 && run_.failures > 0);
      if (finished_ && explained) return;
    }
    for (auto& [failure, log] : reader.Explain(completed, kHostBinary)) {
      // Accepting the bug does not make the specs after it pass.
      if (!finished_ && IsAccepted(session_, failure)) {
        AddUnfinished(fmt::format("the known finding {} ended their process", FindingId(failure)));
      }
      if (!finished_ && completed.status == 0) failure.title += " before the specs had finished";
      ++run_.executions;
      Fail(failure, log);
    }
  }

  void AddUnfinished(std::string_view reason) {
    session_.AddError(fmt::format("the specs did not finish in {}, {}: {}", run_.cell.mode,
                                  configuration_.variant.Preset(), reason));
  }

  void ReadResults(const std::string& text) {
    for (const std::string_view line : Lines(text)) {
      const Json record = Json::parse(line, nullptr, false);
      if (!record.is_object()) continue;  // A crash may cut the last line short.
      if (record.contains("finished")) {
        finished_ = true;
        continue;
      }
      if (record.contains("mode")) {
        session_.NoteEngine(run_.cell.engine, record.at("engine"));
        if (record["mode"] == run_.cell.mode) continue;
        throw HarnessError(fmt::format("the specs were asked for {}, but ran in {}", run_.cell.mode,
                                       record["mode"].dump()));
      }
      if (record.at("status") == "pending") continue;
      ++run_.executions;
      if (record.at("status") == "passed") continue;
      std::string log;
      for (const Json& message : record.at("messages")) log += message.get<std::string>() + "\n";
      const std::string name = record.at("name");
      Fail({"spec", fmt::format("{}: {}", name, log.substr(0, log.find('\n'))), name, ""}, log);
    }
  }

  void Fail(const Failure& failure, const std::string& log) {
    ++run_.failures;
    std::vector<std::string> arguments = {"spec"};
    if (files_ == OwnSpecs()) {
      arguments.push_back(Shorten(Root() / "runtime" / "specs"));
    } else {
      for (const fs::path& file : files_) arguments.push_back(Shorten(file));
    }
    arguments.insert(arguments.end(), {"--mode", run_.cell.mode, "--engine", run_.cell.engine,
                                       "--sanitizer", run_.cell.sanitizer});
    RecordOther(session_, {.id = {},
                           .failure = failure,
                           .cell = run_.cell,
                           .suite = run_.suite,
                           .arguments = arguments,
                           .log = log});
  }

  Session& session_;
  const std::vector<fs::path>& files_;
  const Configuration configuration_;
  Run run_;
  bool finished_ = false;  // Jasmine has come to its end.
};

}  // namespace

std::vector<fs::path> FindSpecs(const std::vector<std::string>& operands) {
  std::vector<fs::path> specs;
  for (const std::string& operand : operands) {
    const std::vector<fs::path> files = ExpandFolders({operand}, ".js");
    const bool some_are_helpers = std::ranges::any_of(files, NamedAsSpec);
    for (const fs::path& file : files) {
      if (!some_are_helpers || NamedAsSpec(file)) AddOnce(specs, file);
    }
  }
  return specs;
}

std::vector<fs::path> ProjectSpecs() {
  return FindSpecs({CurrentProject().specs.begin(), CurrentProject().specs.end()});
}

std::vector<fs::path> OwnSpecs() { return FindSpecs({Root() / "runtime" / "specs"}); }

void RunSpecs(Session& session, const std::vector<fs::path>& files,
              const std::vector<Configuration>& configurations, bool verbose) {
  const fs::path jasmine = Jasmine();
  session.binaries().Prepare(VariantsOf(configurations), {kHostBinary});
  ParallelFor(configurations.size(), session.options().jobs, [&](size_t i) {
    if (!verbose)
      ShowProgress(fmt::format("specs: {} of {} configurations", i + 1, configurations.size()));
    SpecRun(session, files, configurations[i]).Execute(jasmine, verbose);
  });
  EndProgress();
}

}  // namespace bridgefuzz
