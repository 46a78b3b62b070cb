#include "supervisor/triage/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "bridges/export/spec_writer.h"
#include "fuzzers/case/repeats.h"
#include "fuzzers/case/targets.h"
#include "supervisor/session/case_files.h"
#include "supervisor/session/replayer.h"
#include "supervisor/suites/spec_suite.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// Runs cases on `self`, and so through the public API that a spec has.
class Recorder {
 public:
  explicit Recorder(Session& session) : session_(session) {}

  RecordedCase Record(const CaseFile& file, std::string title) {
    RecordedCase recorded{std::move(title)};
    if (AreasOf(file.parsed).Has(Area::kProject)) {
      recorded.left_out.emplace_back("all of it, as it has a project's lines");
      return recorded;
    }
    for (const Configuration& configuration : ConfigurationsFor(file, session_)) {
      if (!recorded.runs.contains(configuration.mode))
        RecordIn(configuration, file.parsed, recorded);
    }
    if (!file.parsed.options.empty())
      recorded.left_out.emplace_back("its options, as a spec cannot set V8's flags");
    if (!file.parsed.schedules.empty()) {
      recorded.left_out.emplace_back("its schedules, so the lines of a group run in turn");
    }
    return recorded;
  }

 private:
  fs::path transcript() const { return scratch_.path() / "transcript"; }

  // A spec is too short for a collection that it does not ask for, so its model may assume none.
  Replayer& ReplayerOf(const Variant& variant) {
    const auto edit = [this](LaunchPlan& plan) {
      plan.transcript = transcript();
      for (auto& [mode, contract] : plan.contracts)
        contract.capabilities.Add(Capability::kSeenCollections);
    };
    return replayers_
        .try_emplace(variant, session_, variant, ReplaySettings{.trace = false, .edit_plan = edit})
        .first->second;
  }

  void RecordIn(const Configuration& configuration, const Case& original, RecordedCase& recorded) {
    Case input = configuration.Pin(original);
    input.strict = false;
    // What the author asserts after a line that is left out need no longer hold.
    const CapabilitySet capabilities = configuration.contract().capabilities;
    bool whole = original.options.empty();
    std::erase_if(input.operations, [&](const Operation& line) {
      const CapabilitySet lacking =
          (NeedsOf(line, line.thread) |
           (line.nested ? NeedsOf(*line.nested, line.thread) : CapabilitySet{})) -
          capabilities;
      const bool unfounded = !whole && line.spec().traits.Has(Trait::kAssertion);
      whole = whole && lacking.empty() && !line.group;
      if (lacking.empty() && !unfounded) return false;
      AddOnce(
          recorded.left_out,
          fmt::format("line {}, `{}`, as {}", line.line, line.spec().keyword,
                      unfounded ? "it may depend on what is left out"
                                : fmt::format("a spec has no {}", SpecOf(lacking.First()).noun)));
      return true;
    });
    // The spec's names are numbered as those of the text that the worker reads.
    RemoveOrphans(input);

    fs::remove(transcript());
    const Attempt attempt = ReplayerOf(configuration.variant).Run(input);
    const std::string_view mode = ModeName(configuration.mode);
    if (!fs::exists(transcript())) {
      recorded.left_out.push_back(
          fmt::format("{}, where it does not end: {}", mode, attempt.failure->title));
      return;
    }
    RecordedRun& run = recorded.runs[configuration.mode];
    run.exchanges = ParseTranscript(ReadFile(transcript()));
    recorded.input = Expand(input).flat;
    if (attempt.failure) {
      run.failure = fmt::format("{}: {}", attempt.failure->check, attempt.failure->title);
      Note(fmt::format("{} fails in {} ({}), so its spec ends at that step", recorded.title, mode,
                       attempt.failure->title));
    }
  }

  Session& session_;
  const ScratchFolder scratch_;
  std::map<Variant, Replayer> replayers_;
};

std::string SpecText(const std::vector<RecordedCase>& cases) {
  return WriteSpec(cases, FindBridge("self")->ContractOf(kDefaultMode).capabilities);
}

// Holds a spec against `replay`, which sees more: the census, the counters, schedules, and the
// lines that are left out. Its session is on the built-in bridge, with the faults planted.
class CrossCheck {
 public:
  // As in `replay`, a case that is `alone` is also checked as its process ends.
  CrossCheck(Session& session, bool alone) : session_(session), alone_(alone) {}

  // Leaves all of the case out if it fails in a configuration where its spec does not.
  void Apply(const CaseFile& file, RecordedCase& recorded) {
    for (const Configuration& configuration : ConfigurationsFor(file, session_)) {
      if (!recorded.runs.contains(configuration.mode)) continue;
      Case input = configuration.Pin(file.parsed);
      input.strict = false;
      const Variant& variant = configuration.variant;
      Replayer& replayer =
          replayers_.try_emplace(variant, session_, variant, ReplaySettings{.trace = false})
              .first->second;
      const std::optional<Failure> failure =
          (alone_ ? replayer.RunAlone({&input, 1}) : replayer.Run(input)).failure;
      if (!failure) continue;
      any_failed_ = true;
      const fs::path spec = scratch_.path() / "case.spec.js";
      WriteFile(spec, SpecText({recorded}));
      if (SpecFails(session_, spec, configuration)) continue;
      recorded.runs.clear();
      recorded.left_out.push_back(
          fmt::format("all of it, as it fails in {} ({}: {}), but its spec would not",
                      ModeName(configuration.mode), failure->check, failure->title));
    }
  }

  bool any_failed() const { return any_failed_; }

 private:
  Session& session_;
  const bool alone_;
  const ScratchFolder scratch_;
  std::map<Variant, Replayer> replayers_;
  bool any_failed_ = false;
};

void PrintOmissions(const RecordedCase& recorded) {
  for (const std::string& omission : recorded.left_out) {
    Print(Printable(fmt::format("{}: left out: {}", recorded.title, omission)));
  }
  for (const auto& [mode, run] : recorded.runs) {
    const auto open = std::ranges::find(run.exchanges, true, &Exchange::has_latitude);
    if (open == run.exchanges.end()) continue;
    Print(Printable(fmt::format("{}: may end early: in {}, `{}` has more than one right outcome",
                                recorded.title, ModeName(mode), open->label)));
    break;
  }
}

}  // namespace

int ExportCases(const Options& given) {
  Options options = given;
  options.bridge = kBuiltinBridge;
  if (options.sanitizers.empty()) options.sanitizers = {"asan"};
  const std::vector<CaseFile> files = LoadCases(ExpandFolders(options.operands, ".case"));
  CheckOutputFile(options.output);
  Session checking(options, "export", Session::Purpose::kCheck);
  options.bridge = "self";
  options.faults.clear();
  Session recording(options, "export", Session::Purpose::kCheck);

  Recorder recorder(recording);
  CrossCheck cross_check(checking, files.size() == 1);
  std::vector<RecordedCase> cases;
  size_t playable = 0;
  size_t needing = 0;
  for (const CaseFile& file : files) {
    if (files.size() > 1 && !AppliesTo(file.parsed, options)) continue;
    ShowProgress(fmt::format("export: {} of {}", &file - files.data() + 1, files.size()));
    RecordedCase recorded =
        recorder.Record(file, files.size() == 1 ? file.path.filename() : Shorten(file.path));
    cross_check.Apply(file, recorded);
    PrintOmissions(recorded);
    playable += !recorded.runs.empty();
    needing += !recorded.runs.empty() && NeedsFixtureLibrary(recorded.input);
    cases.push_back(std::move(recorded));
  }
  EndProgress();
  if (playable == 0) throw InputError("nothing is left to export");

  WriteFile(fs::absolute(options.output), SpecText(cases));
  Print(fmt::format("wrote {}: {}, of which {} need the fixture library", options.output.string(),
                    Counted(playable, "case"), needing));
  if (!cross_check.any_failed()) {
    Print(fmt::format("no case fails here, so the spec has not been shown to catch a bug{}",
                      given.faults.empty() ? "; --fault plants one" : ""));
  }
  Print("no spec has the checks of the census and the counters, or the texts of errors");
  return 0;
}

}  // namespace bridgefuzz
