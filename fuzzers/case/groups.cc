#include "fuzzers/case/groups.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/case/random.h"

namespace bridgefuzz {
namespace {

// Most lines have a handful of points. A collection or a teardown has a few for each wrapper.
int32_t DrawPoints(Random& random) {
  return 1 + static_cast<int32_t>(random.Below(random.OneIn(4) ? 16 : 5));
}

}  // namespace

std::span<const Operation> GroupAt(const Case& owner, size_t first) {
  const std::span<const Operation> rest = std::span(owner.operations).subspan(first);
  size_t size = 1;
  while (rest[0].group && size < rest.size() && rest[size].group == rest[0].group) ++size;
  return rest.first(size);
}

void TidyGroups(Case& edited) {
  std::vector<Schedule> schedules;
  for (size_t first = 0; first < edited.operations.size();) {
    ThreadSet threads;
    size_t size = 0;
    for (const Operation& line : GroupAt(edited, first)) {
      if (threads.Has(line.thread) || !line.spec().traits.Has(Trait::kConcurrent)) break;
      threads.Add(line.thread);
      ++size;
    }
    if (size < 2) {
      edited.operations[first++].group.reset();
      continue;
    }
    Schedule schedule = edited.schedules[*edited.operations[first].group];
    std::erase_if(schedule, [&](const Slice& slice) { return !threads.Has(slice.thread); });
    schedule.resize(std::min(schedule.size(), kMaxSlices));
    for (; size > 0; --size) edited.operations[first++].group = schedules.size();
    schedules.push_back(std::move(schedule));
  }
  edited.schedules = std::move(schedules);
}

Schedule DrawSchedule(std::span<const Operation> lines, Random& random) {
  std::vector<Thread> by_priority;
  for (const Operation& line : lines) {
    by_priority.push_back(line.thread);
    std::swap(by_priority.back(), random.Pick(by_priority));
  }
  Schedule schedule;
  for (size_t changes = 1 + random.Below(random.OneIn(2) ? 1 : 3); changes > 0; --changes) {
    schedule.push_back({by_priority.front(), DrawPoints(random)});
    std::ranges::rotate(by_priority, by_priority.begin() + 1);
  }
  for (const Thread thread : by_priority) schedule.push_back({thread});
  return schedule;
}

void NudgeSchedule(Schedule& schedule, std::span<const Operation> lines, Random& random) {
  if (schedule.empty() || random.OneIn(4)) {
    const auto position = static_cast<ptrdiff_t>(random.Below(schedule.size() + 1));
    const Thread thread = random.Pick(lines).thread;
    schedule.insert(schedule.begin() + position, {thread, DrawPoints(random)});
    return;
  }
  const auto slice = schedule.begin() + static_cast<ptrdiff_t>(random.Below(schedule.size()));
  if (random.OneIn(4)) {
    schedule.erase(slice);
    return;
  }
  slice->edition = kNewestEdition;
  if (slice->points > 1 && random.OneIn(2)) {
    --slice->points;
  } else if (slice->points < kMaxPoints) {
    ++slice->points;
  }
}

}  // namespace bridgefuzz
