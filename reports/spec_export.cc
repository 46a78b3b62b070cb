#include "reports/spec_export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/errors.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kSpecPrelude =
#include "reports/spec_prelude.js.inc"
    ;

constexpr std::string_view kModesMarker = "// Exported by bridgefuzz for the modes:";

std::vector<std::string> WordsOf(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string Literal(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

// Writes one run's steps as calls of the prelude's functions.
//
// A release that a background collection queues is made by a task on the main thread, and no public
// API holds that task back. So what the case does before its `turn` either joins the collecting
// job, or is posted to the main thread just before that job collects.
class StepWriter {
 public:
  StepWriter(const Case& input, const std::string& path) : input_(input), path_(path) {}

  std::string Write(const std::vector<Step>& timeline) && {
    for (const Step& step : timeline) {
      const std::vector<std::string> words = WordsOf(step.text);
      if (step.skipped && exact_) continue;
      if (words[1] == "gc" && words.size() > 2 && Any(ObjectStatus::Wrapper::kUnheld)) {
        exact_ = false;  // It may or may not find that wrapper.
      }
      const std::string_view timing = TimingOf(step, words);
      for (const Prediction& object : step.predictions) objects_[object.name] = object;
      text_ +=
          fmt::format("      {}({}{}),\n", timing, Literal(fmt::to_string(fmt::join(words, " "))),
                      exact_ ? Predictions(step, words) : "");
    }
    return std::move(text_);
  }

 private:
  enum class Window : uint8_t { kClosed, kInCollectingJob, kOnMain };

  bool Any(ObjectStatus::Wrapper state) const {
    return std::ranges::any_of(objects_,
                               [&](const auto& entry) { return entry.second.wrapper == state; });
  }

  // Whether it matters to the bridge that the line runs off the main thread.
  bool NeedsItsThread(const std::vector<std::string>& words) const {
    using enum ObjectStatus::Wrapper;
    const std::string& keyword = words[1];
    if (keyword != "wrap" && keyword != "deref") {
      return keyword == "new" || keyword == "gc" || keyword == "release-counterpart";
    }
    const auto found = objects_.find(words[2]);
    return found == objects_.end() || found->second.wrapper == kNone ||
           found->second.wrapper == kReleased;
  }

  std::string_view TimingOf(const Step& step, const std::vector<std::string>& words) {
    const bool in_background = step.thread != Thread::kMain;
    if (!Any(ObjectStatus::Wrapper::kQueued) || words[1] == "turn" || words[1] == "settle") {
      window_ = in_background ? Window::kInCollectingJob : Window::kClosed;
      job_keeps_target_ = false;
      return "step";
    }
    if (in_background && window_ == Window::kInCollectingJob) {
      // A WeakRef keeps its target until the job ends.
      if (job_keeps_target_ && words[1] == "gc") Refuse(step);
      job_keeps_target_ = job_keeps_target_ || words[1] == "weakref" || words[1] == "deref";
      return "inSameJob";
    }
    if (in_background && NeedsItsThread(words)) Refuse(step);
    window_ = Window::kOnMain;
    return "beforeDrain";
  }

  [[noreturn]] void Refuse(const Step& step) const {
    throw InputError(fmt::format(
        "{}:{}: '{}' cannot be exported here: no public API can run it while a release waits for "
        "the main thread. Add a `turn` before it, or move it to main",
        path_, step.operation ? input_.operations[*step.operation].line : 0,
        fmt::join(WordsOf(step.text), " ")));
  }

  static nlohmann::ordered_json Describe(const Step& step, const Prediction& predicted,
                                         const std::string& keyword) {
    using enum ObjectStatus::Wrapper;
    nlohmann::ordered_json facts = nlohmann::ordered_json::object();
    if (predicted.count) facts["count"] = *predicted.count;
    for (const LedgerEntry& entry : step.ledger) {
      if (entry.kind == LedgerEntry::Kind::kDeallocated && entry.object == predicted.name &&
          !step.failed) {
        facts["diedOn"] = ThreadName(entry.thread);
      }
    }
    // The WeakRef of a wrapper that a finalizer retired may or may not still give it.
    if (predicted.wrapper == kReleased && keyword != "deref") facts["released"] = true;
    if (predicted.wrapper == kHeld || keyword == "wrap" || keyword == "deref") {
      facts["value"] = predicted.value ? nlohmann::ordered_json(*predicted.value) : nullptr;
      facts["linked"] = predicted.linked;
      facts["inWeakMap"] = predicted.in_weak_map;
      facts["inWeakSet"] = predicted.in_weak_set;
    }
    if (keyword == "deref" && predicted.weak_ref_holds) facts["held"] = true;
    if (predicted.registrations > 0) {
      facts["finalized"] = {keyword == "settle" ? predicted.finalized_at_least : 0,
                            predicted.finalized_at_most};
    }
    return facts;
  }

  // Of the objects that the step changed, and of the one that it names.
  std::string Predictions(const Step& step, const std::vector<std::string>& words) const {
    nlohmann::ordered_json all = nlohmann::ordered_json::object();
    for (const auto& [name, object] : objects_) {
      const bool named = words.size() > 2 && words[2] == name;
      const bool changed = std::ranges::count(step.predictions, name, &Prediction::name) > 0;
      if (named || changed || step.failed || words[1] == "settle") {
        all[name] = Describe(step, object, named || words[1] == "settle" ? words[1] : "");
      }
    }
    return all.empty() ? "" : ", " + Literal(all);
  }

  const Case& input_;
  const std::string& path_;
  std::map<std::string, Prediction> objects_;
  std::string text_;
  Window window_ = Window::kClosed;
  bool job_keeps_target_ = false;
  bool exact_ = true;
};

}  // namespace

void CheckExportable(const Case& input, std::string_view path) {
  if (!input.options.empty()) {
    throw InputError(
        fmt::format("{}: 'option' cannot be exported: a spec cannot set V8's flags", path));
  }
  for (const Operation& operation : input.operations) {
    if (operation.group) {
      throw InputError(fmt::format("{}:{}: 'together' cannot be exported: a spec has no scheduler",
                                   path, operation.line));
    }
    const OperationSpec& spec = operation.spec();
    const bool known = spec.area == Area::kCore || operation.opcode == Opcode::kUnlink ||
                       operation.opcode == Opcode::kWeakMapDelete;
    if (known && !operation.runtime) continue;
    throw InputError(fmt::format(
        "{}:{}: '{}' cannot be exported: it has no form in NativeScript's public API and fixtures",
        path, operation.line, Usage(spec)));
  }
}

std::string ExportSpec(const Case& input, const std::string& path,
                       const std::vector<TracedRun>& runs) {
  // Modes of which the model expects the same share their steps.
  std::map<std::string, std::vector<std::string>> modes_by_steps;
  std::vector<std::string_view> all_modes;
  for (const TracedRun& run : runs) {
    modes_by_steps[StepWriter(input, path).Write(run.timeline)].emplace_back(ModeName(run.mode));
    all_modes.push_back(ModeName(run.mode));
  }
  std::string spec =
      fmt::format("{} {}\n\ndescribe({}, function () {{\n  const programs = [];\n", kModesMarker,
                  fmt::join(all_modes, " "),
                  Literal("bridgefuzz: " + std::filesystem::path(path).filename().string()));
  for (const auto& [steps, modes] : modes_by_steps) {
    spec += fmt::format("  programs.push({{\n    modes: {},\n    steps: [\n{}    ],\n  }});\n",
                        Literal(modes), steps);
  }
  for (const std::string_view line : Lines(kSpecPrelude.substr(kSpecPrelude.find('\n')))) {
    spec += line.empty() ? "\n" : fmt::format("  {}\n", line);
  }
  return spec + "});\n";
}

std::vector<Mode> ModesOfExport(std::string_view spec) {
  std::vector<Mode> modes;
  const size_t marker = spec.find(kModesMarker);
  if (marker > 3) return modes;  // Only a byte-order mark may come first.
  for (const std::string& word : WordsOf(Lines(spec.substr(marker + kModesMarker.size())).at(0))) {
    if (const std::optional<Mode> mode = ParseMode(word)) modes.push_back(*mode);
  }
  return modes;
}

}  // namespace bridgefuzz
