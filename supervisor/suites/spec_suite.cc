#include "supervisor/suites/spec_suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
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
#include "supervisor/suites/script_run.h"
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

Specs ListSpecs(const std::vector<std::string>& operands) {
  Specs specs;
  for (const std::string& operand : operands) {
    const std::vector<fs::path> files = ExpandFolders({operand}, ".js");
    const bool some_are_helpers = std::ranges::any_of(files, NamedAsSpec);
    for (const fs::path& file : files) {
      AddOnce(!some_are_helpers || NamedAsSpec(file) ? specs.files : specs.left_out, file);
    }
    for (const char* extension : {".cjs", ".mjs", ".ts"}) {
      for (const fs::path& file : FindFiles(operand, extension)) {
        const bool is_compiled = fs::exists(fs::path(file).replace_extension(".js"));
        if (NamedAsSpec(file) && !is_compiled) AddOnce(specs.left_out, file);
      }
    }
  }
  for (const fs::path& file : specs.files) {
    std::erase_if(specs.left_out,
                  [&file](const fs::path& other) { return Shorten(other) == Shorten(file); });
  }
  std::ranges::sort(specs.left_out);
  return specs;
}

std::vector<std::string> ProjectOperands() {
  return {CurrentProject().specs.begin(), CurrentProject().specs.end()};
}

void WarnOfLeftOut(Session& session, const std::vector<fs::path>& files) {
  if (files.empty()) return;
  std::vector<std::string> names;
  for (const fs::path& file : files) names.push_back(Shorten(file));
  session.AddWarning(
      Printable(fmt::format("not run as specs, as their names do not end in spec.js or test.js: {}",
                            fmt::join(names, ", "))));
}

// `arguments` are further ones for the host.
Launch LaunchOfSpecs(Session& session, const std::vector<fs::path>& files,
                     const Configuration& configuration, const fs::path& jasmine,
                     std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(),
                   {"spec", "--mode", configuration.cell().mode, "--jasmine", jasmine});
  // An exported case says exactly when garbage is found, as it does to the built-in bridge.
  const auto is_export = [](const fs::path& file) {
    return !ModesOfExport(ReadFile(file)).empty();
  };
  if (std::ranges::any_of(files, is_export)) arguments.push_back("--v8-flags=" + V8Flags({}));
  for (const fs::path& file : files) arguments.push_back(fs::absolute(file));
  return session.binaries().LaunchOf(configuration.variant, kHostBinary, arguments);
}

class SpecRun {
 public:
  SpecRun(Session& session, const std::vector<fs::path>& files, const Configuration& configuration)
      : session_(session),
        files_(files),
        configuration_(configuration),
        run_{"spec", configuration.cell(),
             files == ListSpecs(ProjectOperands()).files ? "project" : ""} {}

  // Gives the number of specs that were skipped.
  uint64_t Execute(const fs::path& jasmine, bool verbose) {
    const ScratchFolder scratch;
    const fs::path results = scratch.path() / "results";
    const fs::path off_main = scratch.path() / "off-main";
    const Launch launch = LaunchOfSpecs(session_, files_, configuration_, jasmine,
                                        {"--results", results, "--off-main", off_main});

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
    if (focused_) {
      session_.AddError(
          fmt::format("the specs are incomplete in {}, {}: fit() or fdescribe() was found, and {} "
                      "skipped",
                      run_.cell.mode, configuration_.variant.Preset(), skipped_));
    }
    JudgeExit(completed, reader);
    if (run_.executions == 0 && !run_.target.empty())
      session_.AddError("none of the project's specs ran");
    session_.AddRun(run_);
    return skipped_;
  }

 private:
  void JudgeExit(const Completed& completed, const LogReader& reader) {
    if (!ParseSanitizerLog(completed.log)) {
      if (completed.status == 2) throw InputError(std::string(Trim(completed.log)));
      if (completed.status == 3 && focused_) return;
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

  void ReadResults(std::string_view text) {
    // A crash may cut the last line short. Any other may be a failure, so it must be read.
    for (const std::string_view line : Lines(text.substr(0, text.rfind('\n') + 1))) {
      const Json record = Json::parse(line);
      if (record.contains("finished")) {
        finished_ = true;
        focused_ = record.at("focused");
        continue;
      }
      if (record.contains("warning")) {
        session_.AddWarning(Printable(record["warning"].get<std::string>()));
        continue;
      }
      if (record.contains("mode")) {
        session_.NoteEngine(run_.cell.engine, record.at("engine"));
        if (record["mode"] == run_.cell.mode) continue;
        throw HarnessError(fmt::format("the specs were asked for {}, but ran in {}", run_.cell.mode,
                                       record["mode"].dump()));
      }
      if (record.at("status") == "pending") {
        ++skipped_;
        continue;
      }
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
    if (files_ == OwnSpecs().files) {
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
  uint64_t skipped_ = 0;
  bool finished_ = false;  // Jasmine has come to its end.
  bool focused_ = false;   // It ran only the specs of a `fit` or an `fdescribe`.
};

}  // namespace

Specs FindSpecs(const std::vector<std::string>& operands) {
  Specs specs = ListSpecs(operands);
  for (const fs::path& file : specs.files) CheckScriptFile(file);
  return specs;
}

Specs ProjectSpecs() { return FindSpecs(ProjectOperands()); }

Specs OwnSpecs() {
  const fs::path folder = Root() / "runtime" / "specs";
  Specs specs = ListSpecs({folder});
  std::erase_if(specs.left_out,
                [&folder](const fs::path& file) { return IsInside(file, folder / "support"); });
  return specs;
}

uint64_t RunSpecs(Session& session, const Specs& specs,
                  const std::vector<Configuration>& configurations, bool verbose) {
  WarnOfLeftOut(session, specs.left_out);
  const fs::path jasmine = Jasmine();
  session.binaries().Prepare(VariantsOf(configurations), {kHostBinary});
  std::atomic<uint64_t> skipped = 0;
  ParallelFor(configurations.size(), session.options().jobs, [&](size_t i) {
    if (!verbose)
      ShowProgress(fmt::format("specs: {} of {} configurations", i + 1, configurations.size()));
    skipped += SpecRun(session, specs.files, configurations[i]).Execute(jasmine, verbose);
  });
  EndProgress();
  return skipped;
}

bool SpecFails(Session& session, const fs::path& file, const Configuration& configuration) {
  const Completed completed =
      RunLogged(LaunchOfSpecs(session, {file}, configuration, Jasmine()), kSpecTimeoutSeconds);
  if (WasKilled(completed.status) && !completed.timed_out) {
    throw HarnessError(fmt::format("the spec was killed by signal {}", completed.status - 128));
  }
  return completed.timed_out || completed.status == 1 || completed.status > 3;
}

}  // namespace bridgefuzz
