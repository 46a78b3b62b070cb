#include <objc/runtime.h>

#include <cstring>
#include <mutex>
#include <unordered_set>

#include "fuzzers/executor/fixtures.h"

namespace bridgefuzz {
namespace {

// Enough for a fixture of any class: scripts add no instance variables.
constexpr size_t kSlotBytes = 128;

struct Slots {
  std::mutex mutex;
  std::vector<void*> vacant;
  std::unordered_set<void*> all;
};

Slots& GetSlots() {
  static auto* const slots = new Slots;
  return *slots;
}

}  // namespace

id AllocateRecycled(Class fixture_class) {
  Slots& slots = GetSlots();
  void* slot = nullptr;
  {
    const std::scoped_lock lock(slots.mutex);
    if (slots.vacant.empty()) slots.vacant.push_back(*slots.all.insert(malloc(kSlotBytes)).first);
    slot = slots.vacant.back();
    slots.vacant.pop_back();
  }
  return objc_constructInstance(fixture_class, std::memset(slot, 0, kSlotBytes));
}

bool Recycle(id object) {
  Slots& slots = GetSlots();
  std::unique_lock lock(slots.mutex);
  if (!slots.all.contains(object)) return false;
  lock.unlock();
  objc_destructInstance(object);  // Clears weak references and associated objects.
  lock.lock();
  slots.vacant.push_back(object);
  return true;
}

}  // namespace bridgefuzz
