// Zeroing weak references. The table has the locations that refer to each object, and its lock
// keeps the object's memory from being freed during a load.

#import <Foundation/NSObject.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include "objc_layer/entry_points.h"
#include "objc_layer/sanitizers.h"
#include "objc_layer/side_table.h"

@interface NSObject (WeakReferences)
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;
@end

namespace objc_layer {
namespace {

using WeakTable = SideTable<std::set<Hidden>>;

std::atomic_ref<void*> Word(id* location) {
  return std::atomic_ref(*reinterpret_cast<void**>(location));
}
id Read(id* location) { return static_cast<id>(Word(location).load(std::memory_order_relaxed)); }
void Write(id* location, id object) { Word(location).store(object, std::memory_order_relaxed); }

// Calls `use` with what `location` refers to, under that object's lock, or gives nil.
template <typename Use>
id WithReferent(id* location, Use use) {
  while (const id object = Read(location)) {
    WeakTable& table = WeakTable::Of(object);
    const std::lock_guard lock(table.lock);
    if (Read(location) == object) return use(table, object);
  }
  return nil;
}

void Unregister(WeakTable& table, id object, id* location) {
  auto* locations = table.Find(object);
  if (locations != nullptr && locations->erase(Hidden(location)) > 0 && locations->empty()) {
    table.Take(object);
  }
}

// Threads may store to one location at once, so it changes under the locks of both objects.
id Store(id* location, id object) {
  for (;;) {
    const id old = Read(location);
    SpinLock* first = &WeakTable::Of(old).lock;
    SpinLock* second = &WeakTable::Of(object).lock;
    if (second < first) std::swap(first, second);
    const std::lock_guard first_lock(*first);
    const auto second_lock =
        first == second ? std::unique_lock<SpinLock>() : std::unique_lock(*second);
    if (Read(location) != old) continue;
    Unregister(WeakTable::Of(old), old, location);
    if (object != nil) WeakTable::Of(object).FindOrMake(object).emplace(location);
    Write(location, object);
    return object;
  }
}

enum class IfRefused : uint8_t { kAbort, kStoreNil };

// The caller owns the object or is deallocating it, so the answer cannot change before the store.
id Admit(id object, IfRefused if_refused) {
  if (!class_respondsToSelector(object_getClass(object), @selector(allowsWeakReference)))
    return nil;
  if ([object allowsWeakReference]) return object;
  if (if_refused == IfRefused::kStoreNil) return nil;
  std::fprintf(
      stderr,
      "objc: no weak reference can be made to %p, a %s that is deallocating or refuses them\n",
      static_cast<void*>(object), object_getClassName(object));
  std::abort();
}

}  // namespace

void ClearWeakReferences(id object) {
  WeakTable& table = WeakTable::Of(object);
  const std::lock_guard lock(table.lock);
  for (const Hidden& hidden : table.Take(object)) {
    auto* location = static_cast<id*>(hidden.get());
    if (Read(location) == object) Write(location, nil);
  }
}

bool HasWeakReferences(id object) {
  WeakTable& table = WeakTable::Of(object);
  const std::lock_guard lock(table.lock);
  return table.Find(object) != nullptr;
}

}  // namespace objc_layer

id objc_storeWeak(id* location, id object) {
  return objc_layer::Store(location, objc_layer::Admit(object, objc_layer::IfRefused::kAbort));
}

id objc_storeWeakOrNil(id* location, id object) {
  return objc_layer::Store(location, objc_layer::Admit(object, objc_layer::IfRefused::kStoreNil));
}

id objc_initWeak(id* location, id object) {
  *location = nil;
  return objc_storeWeak(location, object);
}

id objc_initWeakOrNil(id* location, id object) {
  *location = nil;
  return objc_storeWeakOrNil(location, object);
}

void objc_destroyWeak(id* location) { objc_layer::Store(location, nil); }

id objc_loadWeakRetained(id* location) {
  return objc_layer::WithReferent(location, [](objc_layer::WeakTable& /*table*/, id object) -> id {
    return [object retainWeakReference] ? object : nil;
  });
}

id objc_loadWeak(id* location) { return objc_autorelease(objc_loadWeakRetained(location)); }

void objc_copyWeak(id* to, id* from) {
  const id object = objc_loadWeakRetained(from);
  objc_initWeak(to, object);
  objc_release(object);
}

// It sends no message, so it can neither fail nor make a last release.
void objc_moveWeak(id* to, id* from) {
  *to = nil;
  objc_layer::WithReferent(from, [&](objc_layer::WeakTable& table, id object) {
    table.FindOrMake(object).emplace(to);
    objc_layer::Unregister(table, object, from);
    objc_layer::Write(to, object);
    objc_layer::Write(from, nil);
    return object;
  });
}
