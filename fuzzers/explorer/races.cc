#include "fuzzers/explorer/races.h"

#include <algorithm>
#include <deque>
#include <set>

namespace bridgefuzz {
namespace {

Situation Coarse(Situation situation) {
  situation.owners = std::min(situation.owners, 2);
  situation.facts = {.has_value = situation.facts != Situation::Facts()};
  situation.released_facts = {};
  situation.demoted = situation.just_collected = false;
  return situation;
}

void AddPairs(Race race, const Situation& situation, std::vector<Race>& races) {
  for (const Move first : AllMoves()) {
    if (first.thread != Thread::kMain || !situation.After(race.subject, first)) continue;
    for (const Move second : AllMoves()) {
      if (second.thread == Thread::kMain || !situation.After(race.subject, second)) continue;
      race.on_main = first;
      race.in_background = second;
      races.push_back(race);
    }
  }
}

}  // namespace

std::vector<Race> RacesOf(const Promises& promises, int depth) {
  struct Reached {
    Subject subject;
    Sequence approach;
    Situation situation;
  };
  std::deque<Reached> frontier;
  for (const Subject& subject : SubjectsOf(promises)) {
    frontier.push_back({subject, {}, Situation::Initial(subject)});
  }
  std::set<std::pair<bool, Situation>> visited;
  std::set<std::pair<bool, Situation>> raced;
  std::vector<Race> races;
  for (; !frontier.empty(); frontier.pop_front()) {
    const auto& [subject, approach, situation] = frontier.front();
    if (!visited.emplace(subject.extended, situation).second) continue;
    if (raced.emplace(subject.extended, Coarse(situation)).second) {
      AddPairs({subject, approach, {}, {}}, situation, races);
    }
    if (std::ssize(approach.moves()) == depth) continue;
    for (const Move move : AllMoves()) {
      if (const std::optional<Situation> next = situation.After(subject, move)) {
        frontier.push_back({subject, approach.Then(move), *next});
      }
    }
  }
  return races;
}

bool Race::CanShareCase() const {
  return !on_main.IsShared() && !in_background.IsShared() &&
         std::ranges::none_of(approach.moves(), &Move::IsShared);
}

Case CaseOf(const Race& race, std::span<const Schedule> schedules) {
  Case raced = {.schedules = {schedules.begin(), schedules.end()}};
  std::vector<Operation>& lines = raced.operations;
  const auto count = static_cast<NameId>(schedules.size());
  for (NameId object = 0; object < count; ++object) {
    lines.push_back(race.subject.Creation(object));
    for (const Move move : race.approach.moves()) lines.push_back(move.On(object));
    for (const Move move : {race.on_main, race.in_background}) {
      lines.emplace_back(move.On(object)).group = object;
    }
    lines.push_back(Move{Opcode::kDrop}.On(object));
  }
  lines.push_back(Move{Opcode::kGc}.On(0));
  for (NameId object = 0; object < count; ++object) {
    // Releasing it explicitly saves the closing another collection.
    for (const Opcode opcode : {Opcode::kWrap, Opcode::kReleaseCounterpart}) {
      lines.push_back(Move{opcode}.On(object));
    }
  }
  raced.names.resize(schedules.size());
  RenameCanonically(raced);
  return raced;
}

std::vector<Schedule> FirstSchedules() { return {{{Thread::kMain}}, {{Thread::kBg1}}}; }

std::vector<Schedule> NextSchedules(std::span<const TimeSlice> run) {
  auto preemptions_ahead = std::ranges::count(run, TimeSlice::End::kPreempted, &TimeSlice::end);
  if (preemptions_ahead >= kMaxPreemptions) return {};
  std::vector<Schedule> next;
  Schedule so_far;
  for (const TimeSlice& time_slice : run) {
    const auto points = static_cast<int32_t>(time_slice.passages.size());
    for (int32_t point = 1; preemptions_ahead == 0 && point <= points; ++point) {
      if (!time_slice.passages[point - 1].could_yield) continue;
      next.emplace_back(so_far).push_back({time_slice.thread, point});
    }
    const bool preempted = time_slice.end == TimeSlice::End::kPreempted;
    preemptions_ahead -= preempted ? 1 : 0;
    so_far.push_back({time_slice.thread, preempted ? points : 0});
  }
  return next;
}

}  // namespace bridgefuzz
