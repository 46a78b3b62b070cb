#include "runtime/lifetime/canary_states.h"

#include <set>

namespace bridge {

CanaryStates::State* CanaryStates::Find(const IsolateLock& lock, id object) {
  EndDeadStates(lock);
  return FindLiving(object);
}

const CanaryStates::State* CanaryStates::Peek(const IsolateLock& lock, id address) {
  EndDeadStates(lock);
  const auto found = states_.find(address);
  return found != states_.end() && found->second->watch.Watching() ? found->second.get() : nullptr;
}

CanaryStates::State& CanaryStates::FindOrMake(const IsolateLock& lock, id object) {
  if (State* state = Find(lock, object)) return *state;
  ++stats_.canary_states;
  auto state = std::make_unique<State>(object, [this, object] { deaths_.Post(object); });
  return *states_.emplace(object, std::move(state)).first->second;
}

void CanaryStates::EndDeadStates(const IsolateLock& /*lock*/) {
  for (const id address : deaths_.TakeAll()) FindLiving(address);
}

Occupancy CanaryStates::Count(const IsolateLock& /*lock*/) const {
  std::set<id> dead;  // An address that has been reused may have been posted twice.
  for (const id address : deaths_.PeekAll()) {
    const auto found = states_.find(address);
    if (found != states_.end() && !found->second->watch.Watching()) dead.insert(address);
  }
  return {.live = states_.size() - dead.size(), .unswept = dead.size()};
}

// An address says little once its object is dead, so the state's own watch has the last word.
CanaryStates::State* CanaryStates::FindLiving(id object) {
  const auto found = states_.find(object);
  if (found == states_.end()) return nullptr;
  if (found->second->watch.Watching()) return found->second.get();
  ++stats_.canary_native_deaths;
  states_.erase_fast(found);
  return nullptr;
}

}  // namespace bridge
