#include "runtime/lifetime/bridge_retain.h"

#include "runtime/objc/dense_set.h"
#include "runtime/objc/stripes.h"
#include "runtime/schedule/points.h"
#include "runtime/threading/census.h"

namespace bridge {

constexpr const char* kTableName = "retain table";

// One stripe of the table. An object is in `held` only while a runtime retains it, so under the
// lock that proves it alive. Only an object that runtimes share, or that has a protection, has an
// entry.
class RetainTable {
 public:
  struct Entry {
    size_t further_retains = 0;
    Protection* protections = nullptr;
  };

  static RetainTable& Of(id object) { return objc::StripeOf<RetainTable>(object); }

  Entry* Find(id object) {
    const auto found = entries.find(object);
    return found == entries.end() ? nullptr : &found.value();
  }

  bool HasNativeOwner(id object) {
    const Entry* entry = Find(object);
    return objc::RealRetainCount(object) > 1 + (entry == nullptr ? 0 : entry->further_retains);
  }

  void AddRetain(id object) {
    if (!held.Add(object)) ++entries[object].further_retains;
  }
  void RemoveRetain(id object) {
    Entry* entry = Find(object);
    if (entry == nullptr) {
      held.Remove(object);
    } else if (--entry->further_retains == 0 && entry->protections == nullptr) {
      entries.erase(object);
    }
  }

  void UpdateProtections(id object) {
    const Entry* entry = Find(object);
    if (entry == nullptr || entry->protections == nullptr) return;
    const uint64_t loads = weak_loads;
    const bool owned = HasNativeOwner(object);
    SchedulePoint("count-read");
    for (Protection* flag = entry->protections; flag != nullptr; flag = flag->next_) {
      flag->set_ = owned;
      flag->weak_loads_seen_ = loads;
    }
  }

  void Link(Protection& flag) {
    flag.next_ = std::exchange(entries[flag.object_].protections, &flag);
    const std::lock_guard lock(loads_mutex);
    last_weak_load.try_emplace(flag.object_, 0);
  }

  void Unlink(const Protection& flag) {
    Entry& entry = *Find(flag.object_);
    Protection** link = &entry.protections;
    while (*link != &flag) link = &(*link)->next_;
    *link = flag.next_;
    if (entry.protections != nullptr) return;
    if (entry.further_retains == 0) entries.erase(flag.object_);
    const std::lock_guard lock(loads_mutex);
    last_weak_load.erase(flag.object_);
  }

  void NoteWeakLoad(id object) {
    const std::lock_guard lock(loads_mutex);
    const auto found = last_weak_load.find(object);
    if (found != last_weak_load.end()) found.value() = ++weak_loads;
  }

  bool WasLoadedSince(id object, uint64_t seen) {
    if (seen == weak_loads) return false;
    const std::lock_guard lock(loads_mutex);
    return last_weak_load.at(object) > seen;
  }

  Mutex mutex{kTableName};
  objc::DenseSet held;
  objc::ObjectMap<Entry> entries;

  // A weak load retains under a lock of objc4's that -release and -retainCount may take too, so
  // its hook cannot wait for `mutex`. It counts itself here, and flags that are older catch up.
  // Only the loaded object's flags do: catching up passes a schedule point, and no schedule may
  // depend on which addresses share a stripe.
  std::atomic<uint64_t> weak_loads = 0;
  std::mutex loads_mutex;                    // No message is sent under it.
  objc::ObjectMap<uint64_t> last_weak_load;  // Of each object that has a protection.
};

namespace {

template <typename Result>
Result Forward(id self, SEL selector) {
  const Class base = objc::NativeBase(object_getClass(self));
  return objc::Call<Result>(class_getMethodImplementation(base, selector), self, selector);
}

// The flags follow the count as it is now, whoever has changed it last. If the object has died, the
// table no longer has it, and it is not touched.
void CatchUp(id object) {
  RetainTable& table = RetainTable::Of(object);
  const std::lock_guard lock(table.mutex);
  table.UpdateProtections(object);
}

// No lock is held across the base's methods, which may retain, release or deallocate any object.
// A retain has still protected the wrapper by the time that its caller can count on it.
id RetainHook(id self, SEL selector) {
  SchedulePoint("retain-hook");
  const FirstEditionHold hold(kTableName);
  const id result = Forward<id>(self, selector);
  SchedulePoint("retain-made");
  CatchUp(self);
  return result;
}

bool OutlivesRelease(id object) {
  RetainTable& table = RetainTable::Of(object);
  const std::lock_guard lock(table.mutex);
  return table.held.Contains(object) && objc::RealRetainCount(object) > 1;
}

void ReleaseHook(id self, SEL selector) {
  SchedulePoint("release-hook");
  FirstEditionHold hold(kTableName);
  const bool ends_hold = hold.applies() && !OutlivesRelease(self);
  if (ends_hold) hold.End();
  Forward<void>(self, selector);
  if (ends_hold) SchedulePoint("release-hook-unlocked");
  SchedulePoint("release-made");
  CatchUp(self);
}

BOOL WeakLoadHook(id self, SEL selector) {
  const BOOL retained = Forward<BOOL>(self, selector);
  RetainTable::Of(self).NoteWeakLoad(self);
  return retained;
}

}  // namespace

// The table counts a retain only while it is really held. In between, it passes for a native
// owner's, which errs towards keeping a wrapper.
BridgeRetain::BridgeRetain(objc::Retained object) : object_(std::move(object)) {
  Counted<Population::kRetains>::Add();
  RetainTable& table = RetainTable::Of(get());
  const std::lock_guard lock(table.mutex);
  table.AddRetain(get());
  table.UpdateProtections(get());
}

BridgeRetain::~BridgeRetain() {
  if (!object_) return;
  Counted<Population::kRetains>::Remove();
  RetainTable& table = RetainTable::Of(get());
  const std::lock_guard lock(table.mutex);
  table.RemoveRetain(get());
}

size_t CountBridgeRetains(id object) {
  RetainTable& table = RetainTable::Of(object);
  const std::lock_guard lock(table.mutex);
  if (!table.held.Contains(object)) return 0;
  const RetainTable::Entry* entry = table.Find(object);
  return 1 + (entry == nullptr ? 0 : entry->further_retains);
}

bool HasNativeOwner(id object) {
  RetainTable& table = RetainTable::Of(object);
  const std::lock_guard lock(table.mutex);
  return table.HasNativeOwner(object);
}

Protection::Protection(id object) : object_(object) {
  RetainTable& table = RetainTable::Of(object_);
  const std::lock_guard lock(table.mutex);
  table.Link(*this);
  // The object may have other owners already, or have gained one while its release was pending.
  table.UpdateProtections(object_);
}

Protection::~Protection() {
  RetainTable& table = RetainTable::Of(object_);
  const std::lock_guard lock(table.mutex);
  table.Unlink(*this);
}

bool Protection::IsSet() {
  if (RetainTable::Of(object_).WasLoadedSince(object_, weak_loads_seen_)) CatchUp(object_);
  return set_;
}

std::vector<objc::MethodDefinition> RetainHooks() {
  return {
      {objc::Selector<"retain">(), objc::AsImplementation(RetainHook), "@@:"},
      {objc::Selector<"release">(), objc::AsImplementation(ReleaseHook), "v@:"},
      {objc::Selector<"retainWeakReference">(), objc::AsImplementation(WeakLoadHook), "B@:"},
  };
}

bool HasRetainHooks(Class cls) {
  // A class that observes keys may stand between an instance and the class with the hooks.
  for (; objc::IsExtended(cls); cls = class_getSuperclass(cls)) {
    if (class_getMethodImplementation(cls, objc::Selector<"retain">()) ==
        objc::AsImplementation(RetainHook)) {
      return true;
    }
  }
  return false;
}

}  // namespace bridge
