#ifndef RUNTIME_LIFETIME_BRIDGE_RETAIN_H_
#define RUNTIME_LIFETIME_BRIDGE_RETAIN_H_

// Who owns an object besides the bridge. A process-wide table counts the retains that runtimes
// hold on each object, so what the object's own count has beyond that belongs to native code.
//
// The table is striped by address. A stripe's lock is held across -retainCount, but across no other
// message, and never waits for a Locker.

#include <atomic>
#include <vector>

#include "runtime/objc/classes.h"

namespace bridge {

// The one retain that a runtime holds on an object. A wrapper or the release queue owns it.
class BridgeRetain {
 public:
  BridgeRetain() = default;
  explicit BridgeRetain(objc::Retained object);
  BridgeRetain(BridgeRetain&& other) noexcept = default;
  BridgeRetain& operator=(BridgeRetain&& other) noexcept = default;
  ~BridgeRetain();

  id get() const { return object_.get(); }

 private:
  objc::Retained object_;
};

size_t CountBridgeRetains(id object);

// Whether anything but runtimes owns an object on which one of them holds a BridgeRetain.
bool HasNativeOwner(id object);

// The flag that keeps one runtime's wrapper of one object from being collected. Each retain hook
// makes it equal to HasNativeOwner() before it returns.
class Protection {
 public:
  // The wrapper's BridgeRetain must outlive this.
  explicit Protection(id object);
  Protection(const Protection&) = delete;
  Protection& operator=(const Protection&) = delete;
  ~Protection();

  bool IsSet();

 private:
  friend class RetainTable;

  const id object_;
  std::atomic<bool> set_ = false;
  std::atomic<uint64_t> weak_loads_seen_ = 0;
  Protection* next_ = nullptr;  // Another runtime's. Guarded by the stripe's lock.
};

// The methods that make an extended class maintain its instances' Protection. They outlive every
// runtime, and then only forward.
std::vector<objc::MethodDefinition> RetainHooks();
bool HasRetainHooks(Class cls);

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_BRIDGE_RETAIN_H_
