// Follows a `together` group. Its threads ran one at a time, so its events have one true order, and
// the model takes them in that. What remains is to say when each line takes effect, and what a
// step could or could not have seen of the lines that overlap it.

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/model/model.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {

class Model::Group {
 public:
  Group(Model& model, std::span<const Frame> frames, std::span<const Event> events)
      : model_(model), world_(model.world_), events_(events) {
    for (const Frame& frame : frames) lines_.push_back({frame});
    for (size_t time = 0; time < events_.size(); ++time) Survey(time);
    for (Line& line : lines_) line.takes_effect = WhenItTakesEffect(line);
  }

  void Follow() {
    for (size_t time = 0; time < events_.size() && !model_.IsOver(); ++time) {
      for (Line& line : lines_) {
        if (line.takes_effect == time) TakeEffect(line);
      }
      if (std::ranges::any_of(lines_, [&](const Line& line) { return IsTurning(line, time); })) {
        MayHaveTurned(world_);
      }
      Line* line = LineAt(time);
      if (line == nullptr || time < line->start) {
        model_.Observe(events_[time]);  // Waking a worker may meet a collection.
      } else if (time > line->start) {
        Observe(*line, time);
      }
    }
    world_.overlap = {};
    // A runtime that was ending may have refused the override.
    std::erase_if(world_.loans_due,
                  [this](NameId name) { return !world_.IsLive(world_.objects[name].maker); });
  }

 private:
  static constexpr size_t kNever = SIZE_MAX;

  // Times are indices into `events_`.
  struct Line {
    Frame frame;
    size_t start = kNever;
    size_t first_event = kNever;
    size_t end = 0;
    size_t takes_effect = kNever;
    std::set<NameId> touched = {};
    std::map<NameId, size_t> deaths = {};
  };

  Line* Find(Place place, bool is_nested) {
    const auto line = std::ranges::find_if(lines_, [&](const Line& each) {
      return each.frame.place == place && each.frame.is_nested == is_nested;
    });
    return line == lines_.end() ? nullptr : &*line;
  }

  // The innermost one at the place of that event.
  Line* LineAt(size_t time) {
    Line* nested = Find(events_[time].place, true);
    const bool is_running =
        nested != nullptr && nested->start <= time && (nested->end == 0 || time <= nested->end);
    return is_running ? nested : Find(events_[time].place, false);
  }

  static bool IsTurning(const Line& line, size_t time) {
    return line.frame.action.opcode == Opcode::kTurn && line.start < time && time <= line.end;
  }

  void Survey(size_t time) {
    const Event& event = events_[time];
    Line* line = LineAt(time);
    if (line == nullptr) return;
    if (const auto* boundary = std::get_if<LineBoundary>(&event.what)) {
      if (!boundary->ends && line->start != kNever) {
        line->first_event = std::min(line->first_event, time);
        line = Find(event.place, true);
      }
      (boundary->ends ? line->end : line->start) = time;
      return;
    }
    if (time < line->start) return;
    line->first_event = std::min(line->first_event, time);
    const auto* call = std::get_if<NativeCall>(&event.what);
    if (call == nullptr) return;
    line->touched.insert(call->name);
    if (call->kind != LedgerEntry::Kind::kDeallocated) return;
    line->deaths[call->name] = time;
    // Blocks and adapters write no releases to the ledger.
    const std::set<NameId>& owned = world_.objects[call->name].owned;
    line->touched.insert(owned.begin(), owned.end());
  }

  // The runtime whose Locker the event's thread held, if it shows one.
  static std::optional<RuntimeId> ScriptOf(const Event& event, const Line& line) {
    return std::visit(
        [&](const auto& what) -> std::optional<RuntimeId> {
          if constexpr (requires { what.runtime; }) return what.runtime;
          if (!std::holds_alternative<Reply>(event.what) || !IsScript(line.frame.action)) return {};
          return line.frame.runtime;
        },
        event.what);
  }

  // Native code's steps count from their start. A script's count from when it has the Locker, which
  // it may never get. Teardown has to wait for every script that was let in.
  size_t WhenItTakesEffect(const Line& line) {
    if (IsScript(line.frame.action)) return line.first_event;
    size_t time = line.start;
    const std::optional<RuntimeId> ended = RuntimeEndedBy(line.frame.action);
    for (size_t i = line.start; ended && i < line.end; ++i) {
      const Line* other = LineAt(i);
      if (other != nullptr && other != &line && ScriptOf(events_[i], *other) == ended) time = i + 1;
    }
    return time;
  }

  void TakeEffect(Line& line) {
    if (IsScript(line.frame.action) && model_.Running(line.frame.runtime) == nullptr) return;
    model_.Begin(line.frame.action, line.frame.runtime, line.frame.place);
    const bool is_nested = line.frame.is_nested;
    line.frame = world_.frames.back();
    line.frame.is_nested = is_nested;
    world_.frames.clear();
    if (is_nested) Find(line.frame.place, false)->frame.reentered = true;
  }

  // Whatever `line` does at `time` may go on until it ends.
  Overlap OverlapOf(const Line& line, size_t time) const {
    Overlap overlap;
    for (const Line& other : lines_) {
      if (&other == &line || other.end < line.start || other.start > line.end) continue;
      const Action& action = other.frame.action;
      const std::optional<RuntimeId> ended = RuntimeEndedBy(action);
      if (ended) overlap.ended.insert(*ended);
      if (other.end < time) continue;
      for (const NameId name : other.touched) overlap.doubtful.try_emplace(name);
      for (const auto& [name, died] : other.deaths) {
        overlap.dying.insert(name);
        for (const NameId owned : world_.objects[name].owned) ++overlap.doubtful[owned];
      }
      // A gain that has begun may not be complete, and a loss that has not may yet come.
      const bool begun = other.takes_effect <= time;
      if (action.opcode == Opcode::kRetain || action.opcode == Opcode::kRetainWeakly ||
          action.opcode == Opcode::kGive) {
        overlap.doubtful[action.arguments[0]] += begun;
      }
      if (action.opcode == Opcode::kOwn) overlap.doubtful[action.arguments[1]] += begun;
      if (action.opcode == Opcode::kRelease || action.opcode == Opcode::kAutorelease) {
        overlap.doubtful[action.arguments[0]] += !begun;
      }
      if (action.opcode == Opcode::kDisown) overlap.doubtful[action.arguments[1]] += !begun;
      if (ended) overlap.ending.insert(*ended);
      overlap.turning = overlap.turning || action.opcode == Opcode::kTurn;
    }
    return overlap;
  }

  void Observe(Line& line, size_t time) {
    const Event& event = events_[time];
    if (!std::holds_alternative<NativeCall>(event.what)) world_.overlap = OverlapOf(line, time);
    world_.place = event.place;
    if (line.frame.is_nested) world_.frames.push_back(Find(event.place, false)->frame);
    world_.frames.push_back(line.frame);
    if (time == line.end) {
      End(line);
    } else {
      model_.Observe(event);
      line.frame = world_.frames.back();
    }
    world_.frames.clear();
  }

  void End(const Line& line) {
    const bool refused = line.takes_effect == kNever && !world_.MustAdmit(line.frame.runtime);
    if (!refused) model_.End();
    if (line.frame.is_nested) return;
    if (line.frame.place.thread == Thread::kWorker) model_.EndTurn(line.frame.place);
    if (line.frame.action.opcode != Opcode::kTurn) return;
    // A line that is midway may yet post a task that the model already counts on.
    const bool idle = std::ranges::none_of(lines_, [&](const Line& other) {
      return other.first_event < line.end && line.end < other.end;
    });
    if (idle) model_.EndTurn(line.frame.place);
    world_.posted_blocks = 0;
  }

  Model& model_;
  World& world_;
  const std::span<const Event> events_;
  std::vector<Line> lines_;
};

void Model::BeginGroup(std::span<const Frame> lines) {
  BeginLine({});
  in_group_ = true;
  LetProjectRun(world_);
  // Scripts ask what a name stands for as they make it.
  for (const Frame& line : lines) {
    if (!line.action.spec().CreatesName()) continue;
    const NameId name = line.action.arguments[0];
    const bool is_block = world_.input.names[name].kind == NameKind::kBlock;
    world_.objects[name].shape = is_block ? Shape::kNativeBlock : Shape::kFixture;
  }
}

void Model::FollowGroup(std::span<const Frame> lines, std::span<const Event> events) {
  Group(*this, lines, events).Follow();
  in_group_ = false;
}

}  // namespace bridgefuzz
