#include "fuzzers/executor/timeline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "fuzzers/case/printer.h"
#include "fuzzers/model/summary.h"

namespace bridgefuzz {
namespace {

std::string Describe(const ObjectStatus& status, const Object& object) {
  if (object.died_on) {
    return fmt::format("{}: deallocated on {}", status.name, ThreadName(object.died_on->thread));
  }
  if (!IsNative(object.shape)) {
    return fmt::format("{}: {} by JS, {} native owners", status.name,
                       status.wrapper == ObjectStatus::Wrapper::kHeld ? "held" : "not held",
                       status.count);
  }
  return fmt::format("{}: count {}, {}", status.name, status.count,
                     ObjectStatus::kWrapperNames[static_cast<size_t>(status.wrapper)]);
}

}  // namespace

void Timeline::BeginStep(const Operation& operation, std::optional<size_t> index) {
  if (!options_.trace) return;
  steps_.push_back(
      {.operation = index,
       .thread = operation.thread,
       .text = (operation.group ? "  " : "") + PrintOperation(world_.input, operation)});
  if (options_.on_step_begin) options_.on_step_begin(steps_.back());
}

void Timeline::AddMarker(std::string text, size_t index) {
  BeginMarker(std::move(text), index);
  EndStep({});
}

void Timeline::BeginMarker(std::string text, size_t index) {
  if (!options_.trace) return;
  steps_.push_back({.operation = index, .text = std::move(text)});
  if (options_.on_step_begin) options_.on_step_begin(steps_.back());
}

void Timeline::NoteInterleaving(const Interleaving& time_slices) {
  if (!options_.trace || time_slices.empty()) return;
  std::vector<std::string> described;
  for (const TimeSlice& time_slice : time_slices) {
    const std::string_view thread = ThreadName(time_slice.thread);
    described.push_back(
        time_slice.end == TimeSlice::End::kPreempted
            ? fmt::format("{} to {}", thread, time_slice.passages.back().point)
            : fmt::format("{} {}", thread,
                          time_slice.end == TimeSlice::End::kBlocked ? "waits" : "ends"));
  }
  notes_.push_back(fmt::to_string(fmt::join(described, ", ")));
}

void Timeline::Note(const TracedEvent& entry) {
  const auto* call = std::get_if<NativeCall>(&entry.event.what);
  if (steps_.empty() || call == nullptr) return;
  // The case stops at its failure, but the rest of that line has already run.
  if (!entry.site.function.empty() && !world_.failure) {
    sites_[{call->name, call->kind}] =
        fmt::format("{} {}", entry.site.function, entry.site.location);
  }
  counts_.erase(call->name);
  steps_.back().ledger.push_back({call->kind, world_.NameOf(call->name), entry.event.place.thread,
                                  entry.js_stack, entry.callers});
}

std::string Timeline::ProjectsPart(const Failure& failure) const {
  if (!world_.failed_object) return {};
  const bool too_many = failure.excess == Failure::Excess::kRetain;
  const auto site = sites_.find({*world_.failed_object, too_many ? LedgerEntry::Kind::kRetained
                                                                 : LedgerEntry::Kind::kReleased});
  if (site == sites_.end()) return {};
  return fmt::format("; last {} in {}", too_many ? "retained" : "released", site->second);
}

void Timeline::NoteNested(HookKey key, const Action& action, const std::string& why_skipped) {
  if (!options_.trace) return;
  notes_.push_back(fmt::format("{} {} `{}`{}{}",
                               key < 0 ? "a callback" : "-dealloc of " + world_.NameOf(key),
                               why_skipped.empty() ? "runs" : "skips", action.spec().keyword,
                               why_skipped.empty() ? "" : ": ", why_skipped));
}

void Timeline::NoteProgress(const std::string& progress) {
  if (!options_.trace) return;
  steps_.back().progress = progress;
  if (options_.on_step_begin) options_.on_step_begin(steps_.back());
}

void Timeline::ForgetProgress() {
  if (options_.trace && !steps_.back().progress.empty()) NoteProgress({});
}

void Timeline::NoteCount(NameId name, int count) {
  if (options_.trace) counts_[name] = count;
}

void Timeline::NoteTouched(RuntimeId runtime) {
  if (!options_.trace) return;
  for (const NameId name : world_.touched) {
    if (world_.objects[name].shape == Shape::kUncreated) continue;
    touched_[name] = StatusOf(world_, name, runtime);
  }
}

void Timeline::DescribeChanges(Step& step) {
  for (const auto& [name, status] : std::exchange(touched_, {})) {
    const ObjectStatus before = std::exchange(known_[name], status);
    if (before.alive == status.alive && before.count == status.count &&
        before.wrapper == status.wrapper && !before.name.empty()) {
      continue;
    }
    step.objects.push_back(status);
    notes_.push_back(Describe(status, world_.objects[name]));
  }
}

// The model has what should have happened, which in a step that fails is not what did.
void Timeline::DescribeWhatWasSeen(Step& step) {
  using enum ObjectStatus::Wrapper;
  for (const auto& [name, count] : counts_) {
    step.objects.push_back({world_.NameOf(name), true, count, kUntold});
    notes_.push_back(fmt::format("{}: count {}", world_.NameOf(name), count));
  }
  for (const LedgerEntry& entry : step.ledger) {
    if (entry.kind != LedgerEntry::Kind::kDeallocated) continue;
    step.objects.push_back({entry.object, false, 0, kUntold});
    notes_.push_back(fmt::format("{}: deallocated on {}", entry.object, ThreadName(entry.thread)));
  }
}

void Timeline::EndStep(const std::string& why_skipped) {
  if (!options_.trace) return;
  Step& step = steps_.back();
  world_.failure ? DescribeWhatWasSeen(step) : DescribeChanges(step);
  counts_.clear();
  // Under a collector option the model counts even the collection of a `gc` line as stray.
  const bool is_new_line = std::exchange(last_line_, world_.line) != world_.line;
  if (is_new_line && world_.met_stray_collection && !(world_.stressed && world_.waited))
    notes_.emplace_back("V8 collects garbage by itself");
  if (world_.project.abandoned_by) notes_.emplace_back("it raised an exception, so the case ends");
  step.skipped = !why_skipped.empty();
  step.failed = world_.failure.has_value();
  step.note = step.skipped ? why_skipped : fmt::to_string(fmt::join(notes_, "; "));
  notes_.clear();
  if (options_.on_step) options_.on_step(step);
}

}  // namespace bridgefuzz
